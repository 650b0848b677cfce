// Package casetest judges lspbridge on small projects by running them before and
// after each edit. It has only tests.
//
// A case is a txtar file in testdata. Its comment holds one step a line, and each
// step starts from a clean checkout. Commands run in bash.
//
//	Why: TEXT                 says what the case is about
//	setup: CMD                runs once, before the first commit
//	check: CMD                is the program, its compiler or its tests
//	clean: EDIT               is made with no warning, and the check's result stays the same
//	works: EDIT               is made, and the check's result stays the same
//	warns: EDIT               is made, with places to review or new errors
//	declines: EDIT            changes nothing, and says why
//	then: CMD => TEST         the shell test holds afterwards; an edit may end in "=> TEST" too
//	resolves: CMD => PLACES   each path:line is a hit, and better than possible
//	finds: CMD => PLACES      each is a hit, and not other, mention or unchecked
//	omits: CMD => PLACES      none is a hit better than possible
//	says: CMD => REGEXP       the text answer matches
//
// A step that begins with "slow " is taken only with the flag -slow.
//
// The cases were written by a model.
package casetest
