//go:build cgo

package typescript

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var componentCode = []langtest.Case{
	{Path: "a.vue", Source: `<!-- <script>no1</script> -->
<template>
  <p no2="no3" :no4="yes1 > 1 ? 'no5' : yes2" @no6.stop="yes3(); yes4++" v-if='yes5 < 2'>it's no7 {{ yes6 < yes7 }}</p>
  <template v-for="(yes8, i) of yes9"><br><Card yes10="no8" :[yes11]="1" #yes12="{ yes13 }" /></template>
  <p v-pre>{{ no9 }}<b :a="no10"></b></p>{{ yes14 }}
</template>
<script setup lang="ts" generic="T extends yes15">yes16 // no11
</script>
<style>.no12 { color: v-bind(yes17); top: v-bind('yes18.a'); /* v-bind(no13) */ }</style>
<i18n>{ "no14": "<template>{{ no15 }}" }</i18n>`,
		Want: "yes1 yes2 yes3 yes4 yes5 yes6 yes7 yes8 yes9 yes10 yes11 yes12 yes13 yes14 yes15 yes16 yes17 yes18"},
	{Path: "a.vue", Source: "<template lang=\"pug\">\np(:a=\"yes1-yes2\") {{ yes3 }}\n</template>", Want: "yes1 yes2 yes3"},
	{Path: "a.svelte", Source: `<script module>yes1</script><script lang="ts" generics="T extends { a: yes2 }">yes3</script>
<svelte:head><script>no1</script></svelte:head><!-- {no2} -->
<p no3="no4 {yes4 ? "}" : 'no5'}" onclick={() => yes5 > /[}]no6/ /* } no7 */} {yes6} {...yes7} use:yes8 class:yes9 class:no8={yes10}>it's no9</p>
{#if yes11 < 1}{:else if yes12}no10{:else}{@html ` + "`no11 ${yes13}`" + `}{/if}
{#each yes14 as { yes15 }, i (yes16)}{@const yes17 = 1}{/each}{#await yes18 then yes19}{:catch yes20}{/await}
<Card yes21="no12" bind:yes22 {@attach yes23} />
<style>.no13 { color: red }</style>`,
		Want: "yes1 yes2 yes3 yes4 yes5 yes6 yes7 yes8 yes9 yes10 yes11 yes12 yes13 yes14 yes15 yes16 yes17 yes18 yes19 yes20 yes21 yes22 yes23"},
}

func TestCodeOfComponents(t *testing.T) { langtest.Run(t, New(), langtest.Code, componentCode) }

func TestOutlineOfComponents(t *testing.T) {
	langtest.Run(t, New(), langtest.Outline, []langtest.Case{
		{Path: "a.vue", Source: `<script lang="ts">
export interface Props { size: number }
</script>
<template><p v-for="row in rows" /></template>
<script setup lang="ts">
const cast = <number>1;
function save() {
}
</script>`, Want: "2-2 interface Props\n2-2 property Props.size\n6-6 variable cast\n7-8 function save"},
		{Path: "a.svelte", Source: `<script>
export let size;
$: twice = size * 2;
$: size = 1;
</script>
{#snippet row(name)}
  {@const text = name}
{/snippet}`, Want: "2-2 variable size\n3-3 variable twice\n6-8 function row"},
	})
}

func TestRolesInComponents(t *testing.T) {
	const vue = `<template><Card v-for="(row, i) in rows" v-model:open="shown" :size #item="{ id }" @pick="log(id)"></Card><p :title /></template>`
	const svelte = `{#each rows as row, i}<Card {size} bind:open={shown} let:id pick={log(id)}></Card><p {title}></p>{/each}`
	for role, want := range map[source.Role][2]string{
		source.Parameter:     {"row i id", "row i id"},
		source.ArgumentLabel: {"open item pick", "open pick"},
		source.Shorthand:     {"size id", "size id"},
		source.Call:          {"Card log", "Card log"},
		source.Write:         {"shown", "shown"},
	} {
		langtest.Run(t, New(), langtest.Having(role), []langtest.Case{{Path: "a.vue", Source: vue, Want: want[0]}, {Path: "a.svelte", Source: svelte, Want: want[1]}})
	}
}

func spellings(file *source.File, src []byte) string {
	var all []string
	for _, s := range file.Spellings {
		shown := s.In(src) + ">" + s.Name
		if s.Long != nil {
			shown += "(" + s.Long.Between + s.Long.After + ")"
		}
		all = append(all, shown)
	}
	return strings.Join(all, " ")
}

func TestSpellings(t *testing.T) {
	langtest.Run(t, New(), spellings, []langtest.Case{
		{Path: "a.vue", Source: `<template><user-card :max-size.camel data-id="1" /><card /><button aria-label="a" /><my-view /></template>
<script setup>import Button from "./b"; const myView = 1</script>`,
			Want: `user-card>UserCard max-size>maxSize(.camel="") data-id>dataId card>Card my-view>myView`},
		{Path: "a.vue", Source: `<template><p v-auto-focus v-click-away ref="box" /><p ref="list" /><p ref="other" /></template>
<script setup>const vAutoFocus = {}, box = ref(), list = useTemplateRef("list")</script>`,
			Want: "v-auto-focus>vAutoFocus click-away>clickAway box>box"},
		{Path: "a.vue", Source: `<template><p ref="box" /></template><script>const box = 1</script>`},
		{Path: "a.svelte", Source: `<script>import { count, state } from "./s"; let props = $props(), $own, own; $state.a; $own; f({ $count })</script>
{$count} {$unknown} <p { id } style:color|important />`,
			Want: "state>state count>count() count>count id>id(={}) color>color(|important={})"},
	})
}

func TestDamagedComponents(t *testing.T) {
	langtest.Run(t, New(), langtest.Damage, []langtest.Case{
		{Path: "a.vue", Source: componentCode[0].Source, Want: "sound"},
		{Path: "a.vue", Source: "<template>{{ a + }}</template>", Want: "damaged"},
		{Path: "a.vue", Source: "<template><p>", Want: "damaged"},
		{Path: "a.vue", Source: "<script>let a", Want: "damaged"},
		{Path: "a.svelte", Source: componentCode[2].Source, Want: "sound"},
		{Path: "a.svelte", Source: "<ul><li>a<li>b</ul> 1 < 2", Want: "sound"},
		{Path: "a.svelte", Source: "{#if a}", Want: "damaged"},
		{Path: "a.svelte", Source: "{/if}", Want: "damaged"},
		{Path: "a.svelte", Source: "<p a={b>", Want: "damaged"},
	})
}

func TestNamesThatFrameworksLookFor(t *testing.T) {
	for path, c := range map[string][2]string{
		"a.vue":             {"<script>export default { mounted() {}, methods: { render() {} } }; const data = 1</script>", "mounted methods"},
		"r/+page.svelte":    {"<script>export let data, other</script>", "data"},
		"r/+page.server.ts": {"export function load() {}\nfunction other() {}", "load"},
		"page.ts":           {"export function load() {}", ""},
	} {
		langtest.Run(t, New(), langtest.ImplicitUsers(New(), path), []langtest.Case{{Path: path, Source: c[0], Want: c[1]}})
	}
}

// A file is often cut short while it is being written.
func TestEveryStartOfAComponentHasOrderlyTexts(t *testing.T) {
	for _, c := range componentCode {
		for end := range len(c.Source) {
			checkTexts(t, c.Path, c.Source[:end])
		}
	}
}

func FuzzComponent(f *testing.F) {
	for _, c := range componentCode {
		f.Add(c.Source)
	}
	f.Fuzz(func(t *testing.T, src string) {
		checkTexts(t, "a.vue", src)
		checkTexts(t, "a.svelte", src)
	})
}

func checkTexts(t *testing.T, path, src string) {
	t.Helper()
	at := 0
	for _, text := range New().Parse(path, []byte(src)).Texts {
		if text.End > len(src) || text.Start < at && text.End > text.Start {
			t.Fatalf("%s %q: the text %v is out of place", path, src, text)
		}
		at = max(at, text.End)
	}
}
