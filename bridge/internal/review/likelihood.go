package review

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// This file guesses which uncertain hits are worth a reader's time. A wrong guess moves a
// hit down the page or to the next one, or leaves a rename to only count a mention. It never
// changes a verdict, or the review list.

type likelihood struct {
	mentions
	a *attempt.Attempt
	// rivals are the workspace's other declarations of the name, locals aside.
	rivals []site
}

// Unlikely is a [refs.Guess].
func Unlikely(a *attempt.Attempt, search *refs.Search) func(attempt.Site) bool {
	l := likelihood{mentions: newMentions(search, search.Symbol.Name), a: a}
	l.rivals = attempt.Keep(search.Sites(format.Other), func(at site) bool {
		if !at.Has(source.Declares) {
			return false
		}
		d := at.Syntax().Outline.DeclAt(at.Offset)
		return d != nil && d.Rank == source.Named
	})
	return func(at site) bool {
		verdict := search.Verdicts[at].Verdict
		return verdict == format.Possible && !l.isLikelyUse(at) || verdict == format.Mention && !l.isLikelyMention(at)
	}
}

// isUnique reports whether the name can hardly mean anything else.
func (l likelihood) isUnique() bool { return IsDistinctive(l.name) && len(l.rivals) == 0 }

func (l likelihood) isLikelyUse(at site) bool {
	if IsDistinctive(l.name) || !at.Syntax().Parsed || l.receiverResemblesOwner(at) {
		return true
	}
	isBareName := !l.isMember && !at.Has(source.Member)
	return l.isWrittenAlike(at) && (isBareName || l.isNear(at))
}

// isWrittenAlike is false of a function that is not called, and of "self.name" for what is no member.
func (l likelihood) isWrittenAlike(at site) bool {
	if l.sym.Callable && !at.Has(source.Call|source.Declares|source.Imported) {
		return false
	}
	return l.isMember || !at.Has(source.OnSelf)
}

// receiverResemblesOwner is true of "store.flush" and "user_store.flush" for a member of FileStore.
func (l likelihood) receiverResemblesOwner(at site) bool {
	const shortest = 3
	owner := strings.ToLower(l.sym.Owner)
	if owner == "" {
		owner = strings.ToLower(attempt.ModuleName(l.sym.Site.Source))
	}
	receiver := strings.ToLower(at.Receiver())
	last := attempt.Last(strings.Split(receiver, "_"))
	return len(last) >= shortest && strings.Contains(owner, last) || len(owner) >= shortest && strings.Contains(receiver, owner)
}

func (l likelihood) isLikelyMention(at site) bool {
	switch {
	case at.Word() != l.name:
		return at.Word() == l.sym.Asked
	case l.followsModule(at), l.reason(at) != "":
		return true
	case l.sym.Rank == source.Local && !l.isMember:
		return at.Source == l.sym.Site.Source && l.sym.Parent != nil && l.describes(at, l.sym.Site.Moved(l.sym.Parent.At))
	case slices.ContainsFunc(l.rivals, func(rival site) bool { return l.describes(at, rival) }):
		return false
	case l.isUnique():
		return true
	}
	return l.readsAsName(at) && (len(l.rivals) == 0 || l.isNear(at))
}

// describes reports whether a mention is in a declaration, or in the comment above it.
func (l likelihood) describes(mention, declaration site) bool {
	if mention.Source != declaration.Source {
		return false
	}
	d := l.a.DeclAt(declaration)
	return source.Span{Start: mention.Syntax().DocStart(mention.Bytes(), d), End: d.End}.Contains(mention.Offset)
}

// readsAsName is false of a word that is written as any word of a sentence would be.
func (l likelihood) readsAsName(at site) bool {
	if IsDistinctive(l.name) || IsMarkedAsCode(at) {
		return true
	}
	if at.Language != nil {
		// A string is a message, a path or data. Those that may name code are in the review list.
		if text, _ := at.Syntax().TextAt(at.Offset); text.Kind == source.String {
			return false
		}
	} else if !IsProse(at.Path) {
		return l.readsAsSetting(at)
	}
	isOwnDoc := slices.ContainsFunc(l.sym.Sites, func(own site) bool { return l.describes(at, own) })
	if isOwnDoc && !IsPlainWord(at) {
		return true
	}
	isCapitalised := strings.ToLower(l.name) != l.name
	return isCapitalised && !beginsSentence(at) && l.isNear(at)
}

// readsAsSetting is true of "task: cleanup", and of a line that names the symbol's module too.
func (l likelihood) readsAsSetting(at site) bool {
	src := at.Bytes()
	before := string(src[source.LineStart(src, at.Offset):at.Offset])
	after := string(src[at.Offset+len(l.name) : source.LineEnd(src, at.Offset)])
	key := strings.TrimRight(before, " \"'")
	isWholeValue := (strings.HasSuffix(key, ":") || strings.HasSuffix(key, "=")) && strings.Trim(after, " \"',\r") == ""
	return isWholeValue || source.Words([]byte(before), attempt.ModuleName(l.sym.Site.Source)) != nil
}
