package main

import (
	"os"
	"strings"
	"testing"
)

// componentBase has an alias, which only a component that is in the project can follow.
const componentBase = `-- tsconfig.json --
{"compilerOptions": {"lib": ["es5"], "types": [], "paths": {"@/*": ["./*"]}}}
-- lib/lib.ts --
export function Target() {}
`

var (
	vueFiles = language{server: "typescript=tsserver", ending: ".vue", base: componentBase, user: func(string) string {
		return "<script setup lang=\"ts\">\nimport * as lib from \"@/lib/lib\";\n</script>\n<template>{{ lib.Target() }}</template>\n"
	}}
	svelteFiles = language{server: "typescript=tsserver", ending: ".svelte", base: componentBase, user: func(string) string {
		return "<script lang=\"ts\">\nimport * as lib from \"@/lib/lib\";\n</script>\n<p>{lib.Target()}</p>\n"
	}}
)

func init() {
	classes := generators[".ts"].library
	const values = "declare const box: Box, sub: Sub, bag: Bag, what: any;\n</script>\n"
	generators[".vue"] = generator{
		library: "<script lang=\"ts\">\n" + classes + "</script>\n",
		head:    "<script setup lang=\"ts\">\nimport { Box, Sub, Bag } from '@/lib/lib.vue';\n" + values + "<template>\n",
		foot:    "</template>\n<style>p { color: red }</style>\n",
		pieces: []piece{
			{"<p>é item {{ box.item() }}</p>", "mention reference"},
			{`<p @click="sub.item(); bag.item()" class="item" />`, "related other mention"},
			{`<!-- item --><p :title="what.item() + 'item'" />`, "mention possible mention"},
			{`<p v-for="item in [box]">{{ item.item() }}</p>`, "other other reference"},
			{"<p v-pre>{{ box.item() }}</p>", "mention"},
		},
	}
	generators[".svelte"] = generator{
		library: "<script module lang=\"ts\">\n" + classes + "</script>\n",
		head:    "<script lang=\"ts\">\nimport { Box, Sub, Bag } from '@/lib/lib.svelte';\n" + values,
		foot:    "<style>p { color: red }</style>\n",
		pieces: []piece{
			{"<p>é item {box.item()}</p>", "mention reference"},
			{`<p onclick={() => { sub.item(); bag.item(); }} class="item"></p>`, "related other mention"},
			{`<!-- item --><p title="item {what.item() + '}item'}"></p>`, "mention mention possible mention"},
			{"{#each [box] as item}{item.item()}{/each}", "other other reference"},
		},
	}
}

func eachComponent(t *testing.T, test func(*testing.T, language)) {
	t.Parallel()
	for _, l := range []language{vueFiles, svelteFiles} {
		t.Run(l.ending[1:], func(t *testing.T) {
			t.Parallel()
			test(t, l)
		})
	}
}

func TestEveryWriteToAComponentIsSeenAtOnce(t *testing.T) { eachComponent(t, seesEveryWrite) }

func TestEveryOccurrenceInAComponentHasItsOneVerdict(t *testing.T) {
	eachComponent(t, givesEachVerdict)
}

func TestWithoutThePluginOtherFilesAreStillServed(t *testing.T) {
	t.Parallel()
	p := newProject(t, componentBase)
	p.onlyPrograms("git", "node", installed(t, "tsserver")[0])
	p.flags = []string{"--no-install"}
	p.write("app/a.vue", vueFiles.user("app"))
	p.write("package.json", `{"devDependencies": {"typescript": "5"}}`)
	p.write("app/b.ts", scriptUser("app"))
	p.want(0, "1 reference, 1 possible, INCOMPLETE\nnote: the server for Vue and Svelte is missing", "refs", "Target")
	p.want(1, "incomplete", "rename", "Target", "Goal")
}

func TestAUsersOwnServerKeepsVueFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, componentBase)
	p.configure("[servers.vue]\ncommand = [\"my-vue-server\"]\nextensions = [\"vue\"]\n")
	p.write("app/a.vue", vueFiles.user("app"))
	p.want(0, "my-vue-server on PATH (not covered: app/a.vue)", "refs", "Target")
}

func TestOnlyAProjectWithComponentsLoadsThePlugin(t *testing.T) {
	t.Parallel()
	p := newProject(t, componentBase)
	wantPlugin := func(want bool) {
		t.Helper()
		servers := p.status().Workspaces[0].Servers
		if len(servers) != 1 || strings.Contains(servers[0].Program, "components") != want {
			t.Errorf("want the plugin: %v, got %+v", want, servers)
		}
	}
	p.wantReferences("Target", "")
	wantPlugin(false)

	// Both kinds at once, and saved as Windows does.
	saved := func(l language) string { return "\uFEFF" + strings.ReplaceAll(l.user("app"), "\n", "\r\n") }
	p.write("app/naïve (1).vue", saved(vueFiles))
	p.write("app/naïve (2).svelte", saved(svelteFiles))
	p.wantReferences("Target", "app/naïve (1).vue:4 app/naïve (2).svelte:4")
	wantPlugin(true)
	p.want(0, "no new errors", "rename", "Target", "Goal")
	p.want(0, "no new errors", "rename", "Goal", "Target")
	if got := p.read("app/naïve (2).svelte"); got != saved(svelteFiles) {
		t.Errorf("renaming back left %q", got)
	}

	p.must(os.RemoveAll(p.path("app")))
	p.wantReferences("Target", "")
	wantPlugin(false)
}
