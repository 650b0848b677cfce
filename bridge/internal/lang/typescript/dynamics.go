package typescript

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Dynamics implements [lang.Tester].
func (Language) Dynamics(file *source.File, src []byte) lang.Dynamics {
	return lang.Dynamics{
		Lookups: computedLookups(file, src),
		Spawns:  lang.NamesAmong(file, src, "spawn", "spawnSync", "execSync", "execFile", "execFileSync", "execa", "fork", "Worker"),
		Exports: assignedExports(file, src),
	}
}

// computedLookups finds "this[key]", and the call "object[key](…)".
func computedLookups(file *source.File, src []byte) (found []lang.Lookup) {
	for _, name := range file.Names {
		at := int(name.Offset)
		if at == 0 || src[at-1] != '[' {
			continue
		}
		onSelf := bytes.HasSuffix(src[:at], []byte("this["))
		_, after, _ := bytes.Cut(src[at:source.LineEnd(src, at)], []byte("]"))
		if (onSelf || bytes.HasPrefix(after, []byte("("))) && !isFixed(file, src, at) {
			found = append(found, lang.Lookup{Offset: at, OnSelf: onSelf})
		}
	}
	return found
}

// isFixed is true of a key that is all of one import or constant, as a symbol is.
func isFixed(file *source.File, src []byte, key int) bool {
	name := source.WordAt(src, key)
	if !bytes.HasPrefix(src[key+len(name):], []byte("]")) {
		return false
	}
	first := source.Words(src, name)
	return len(first) > 0 && file.RoleAt(first[0]).Has(source.Imported) || slices.ContainsFunc(file.Outline, func(d *source.Decl) bool {
		return d.Name == name && d.Parent == nil && bytes.Contains(src[d.Start:d.End], []byte("Symbol"))
	})
}

// assignedExports finds the f of "exports.g = f" and of "module.exports = {f, g: f}".
func assignedExports(file *source.File, src []byte) map[int]string {
	exported := map[int]string{}
	for _, offset := range lang.NamesAmong(file, src, "exports") {
		next := file.NameAfter(offset)
		if next < 0 || file.RoleAt(offset).Has(source.InFunction) {
			continue
		}
		if value := file.NameAfter(next); file.RoleAt(next).Has(source.Member) && value >= 0 && isAssignedAlone(src, next, value) {
			exported[value] = source.WordAt(src, next)
		}
		if string(bytes.Join(bytes.Fields(file.Mask(src, source.Span{Start: offset, End: next})), nil)) != "exports={" {
			continue
		}
		for _, key := range file.KeysBeside(next) {
			if value := file.NameAfter(key); file.RoleAt(key).Has(source.Shorthand) {
				exported[key] = source.WordAt(src, key)
			} else if file.RoleAt(value).Has(source.KeyedValue) {
				exported[value] = source.WordAt(src, key)
			}
		}
	}
	return exported
}

// isAssignedAlone reports whether the rest of a line is "target = value".
func isAssignedAlone(src []byte, target, value int) bool {
	rest := bytes.Join(bytes.Fields(src[target:source.LineEnd(src, target)]), nil)
	return string(bytes.TrimSuffix(rest, []byte(";"))) == source.WordAt(src, target)+"="+source.WordAt(src, value)
}
