package refs

import (
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// useAt says what an occurrence does with the symbol that d declares. D is nil if that is not known.
func useAt(at site, verdict format.Verdict, d *source.Decl) format.Use {
	if at.Language == nil || verdict == format.Other {
		return ""
	}
	if !at.IsCode() {
		return quotedUse(at, verdict, d)
	}
	isField := d.Is(source.Field, source.Property)
	holdsValue := d == nil || !d.IsType() && !d.Is(source.Module, source.Package, source.Namespace)
	// The pattern "{x}" reads a field, and sets a variable.
	isTakenApart := d != nil && at.Has(source.Shorthand) && (isField || d.IsMember())
	switch {
	case at.Has(source.Imported):
		return format.UseImport
	case at.Has(source.Sets) && !isTakenApart, at.Has(source.SetsField) && isField:
		return format.UseWrite
	case at.Has(source.SetsPart) && holdsValue:
		return format.UsePartWrite
	case at.Has(source.AddressTaken) && holdsValue:
		return format.UseAddress
	case at.Has(source.Call) && verdict != format.Declaration:
		return format.UseCall
	case holdsValue && (at.Has(source.LeadsToCall) || isReceiverOfCall(at)):
		return format.UseReceiver
	}
	return ""
}

// quotedUse recognises setattr(a, "x", 1) and a["x"] = 1.
func quotedUse(at site, verdict format.Verdict, d *source.Decl) format.Use {
	quoted, _ := at.Syntax().QuotedNameAt(at.Offset)
	isWhole := quoted.Start == at.Offset && quoted.End == at.Offset+len(at.Word())
	keyMayMeanIt := verdict != format.Mention || !at.Traits().KeysApart && d != nil && (d.IsMember() || d.Is(source.Property))
	if quoted.Sets && isWhole && (quoted.Lookup != source.AsKey || keyMayMeanIt) {
		return format.UseWrite
	}
	return ""
}

// isReceiverOfCall recognises the x of x.f().
func isReceiverOfCall(at site) bool {
	next := at.Syntax().RoleAt(at.Syntax().NameAfter(at.Offset))
	return next.Has(source.OnName) && next.Has(source.Call)
}
