package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// This file wraps the program for npm and for pip. Each package holds the binary for one
// platform and needs no other package, so installing it by path asks no registry for a name.

const summary = "References, definitions and renames from real language servers, for coding agents"

// numberedVersion splits "v1.2.3-rc1-4-gabc" into its number, which includes the "-rc1", and the rest.
var numberedVersion = regexp.MustCompile(`^v?((?:0|[1-9]\d*)(?:\.(?:0|[1-9]\d*)){2}(?:-rc\.?\d+)?)(?:[-+_](.*))?$`)

// packageVersion returns a version that both npm and pip accept, such as "1.2.3+4.gabc".
func packageVersion(version string) string {
	number, rest := "0.0.0", version
	if m := numberedVersion.FindStringSubmatch(version); m != nil {
		number, rest = m[1], m[2]
	}
	parts := strings.FieldsFunc(strings.ToLower(rest), func(r rune) bool { return strings.ContainsRune(".+-_", r) })
	return strings.TrimSuffix(number+"+"+strings.Join(parts, "."), "+")
}

// contents is what every kind of package holds.
type contents struct {
	target  target
	version string
	program member
	// docs are the README, the licences and the manual.
	docs []member
}

// artifact is one file of a release.
type artifact struct {
	name string
	data []byte
}

func under(folder string, members ...member) []member {
	var moved []member
	for _, m := range members {
		moved = append(moved, member{path.Join(folder, m.name), m.mode, m.data})
	}
	return moved
}

// archive has the program and the documentation in one folder.
func (c contents) archive() (artifact, error) {
	extension, pack := ".tar.gz", packTar
	if c.target.os == "windows" {
		extension, pack = ".zip", packZip
	}
	folder := strings.Join([]string{"lspbridge", c.version, c.target.os, c.target.arch}, "_")
	var packed bytes.Buffer
	err := pack(&packed, append(under(folder, c.program), under(folder, c.docs...)...))
	return artifact{folder + extension, packed.Bytes()}, err
}

// npmPackage names the binary itself as its command, so Node is not started to run it.
func (c contents) npmPackage() (artifact, error) {
	version := packageVersion(c.version)
	manifest, err := json.MarshalIndent(map[string]any{
		"name": "lspbridge", "version": version, "description": summary,
		"bin": map[string]string{"lspbridge": "bin/" + c.program.name},
		"os":  []string{c.target.npmOS}, "cpu": []string{c.target.npmCPU},
		"preferUnplugged": true, // Yarn would otherwise keep the binary in a zip file.
	}, "", "  ")
	if err != nil {
		return artifact{}, err
	}
	members := append(under("bin", c.program), member{"package.json", 0o644, append(manifest, '\n')})
	var packed bytes.Buffer
	err = packTar(&packed, under("package", append(members, c.docs...)...))
	return artifact{fmt.Sprintf("lspbridge-%s-%s-%s.tgz", version, c.target.npmOS, c.target.npmCPU), packed.Bytes()}, err
}

// wheel has the binary among its scripts, which an installer copies to the environment's commands.
func (c contents) wheel() (artifact, error) {
	version := strings.NewReplacer("-rc.", "rc", "-rc", "rc").Replace(packageVersion(c.version))
	stem := "lspbridge-" + version
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: lspbridge\nVersion: %s\nSummary: %s\n", version, summary)
	about := "Wheel-Version: 1.0\nGenerator: lsprelease\nRoot-Is-Purelib: false\n"
	for platform := range strings.SplitSeq(c.target.wheelPlatforms, ".") {
		about += "Tag: py3-none-" + platform + "\n"
	}
	info := []member{{"METADATA", 0o644, []byte(metadata)}, {"WHEEL", 0o644, []byte(about)}}
	for _, doc := range c.docs {
		if strings.HasPrefix(doc.name, "LICENSE") {
			info = append(info, doc)
		}
	}
	members := append(under(stem+".data/scripts", c.program), under(stem+".dist-info", info...)...)

	record := member{name: stem + ".dist-info/RECORD", mode: 0o644}
	for _, m := range members {
		sum := sha256.Sum256(m.data)
		record.data = fmt.Appendf(record.data, "%s,sha256=%s,%d\n", m.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(m.data))
	}
	record.data = fmt.Appendf(record.data, "%s,,\n", record.name)
	var packed bytes.Buffer
	err := packZip(&packed, append(members, record))
	return artifact{stem + "-py3-none-" + c.target.wheelPlatforms + ".whl", packed.Bytes()}, err
}

func (c contents) artifacts() ([]artifact, error) {
	var all []artifact
	for _, pack := range []func() (artifact, error){c.archive, c.npmPackage, c.wheel} {
		a, err := pack()
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	return all, nil
}
