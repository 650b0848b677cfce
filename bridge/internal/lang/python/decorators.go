package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads decorators, and holds the rules about what they mean.

func (r *reader) readDecorators(d *source.Decl, statement *node) {
	for child := range statement.Children() {
		if !child.Is("decorator") {
			continue
		}
		function := child.Item()
		if function.Is("call") {
			function = function.Child("function")
		}
		d.Decorators = append(d.Decorators, r.text(function))
	}
	d.TakesNoReceiver = slices.Contains(d.Decorators, "staticmethod")
	d.Abstract = hasDecorator(d, func(name string) bool { return strings.HasPrefix(name, "abstract") })
}

// hasDecorator tests the last name of each decorator.
func hasDecorator(d *source.Decl, test func(name string) bool) bool {
	return slices.ContainsFunc(d.Decorators, func(dotted string) bool {
		return test(dotted[strings.LastIndexByte(dotted, '.')+1:])
	})
}

// inertDecorators only wrap or mark what they decorate.
var inertDecorators = strings.Fields(`property setter getter deleter cached_property staticmethod classmethod overload override final
	wraps cache lru_cache contextmanager asynccontextmanager singledispatch singledispatchmethod total_ordering unique
	dataclass define frozen runtime_checkable no_type_check deprecated fixture`)

// registeringDecorator returns the first decorator that may keep the declaration
// somewhere, or "". Any may that is not known not to.
func registeringDecorator(d *source.Decl) string {
	for _, dotted := range d.Decorators {
		name := dotted[strings.LastIndexByte(dotted, '.')+1:]
		if !slices.Contains(inertDecorators, name) && !strings.HasPrefix(name, "abstract") && !strings.Contains(dotted, "mark.") {
			return dotted
		}
	}
	return ""
}
