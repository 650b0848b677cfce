package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/internal/pystdlib"
)

// This file knows which import of the standard library gives a name.

// commonNames are those that programs import from a module, and that no other module has with another meaning.
var commonNames = map[string]string{
	"abc":             "ABC ABCMeta abstractmethod",
	"collections":     "ChainMap Counter OrderedDict defaultdict deque namedtuple",
	"collections.abc": "AsyncIterator Awaitable Callable Generator Iterable Iterator Mapping MutableMapping Sequence",
	"contextlib":      "ExitStack asynccontextmanager contextmanager suppress",
	"dataclasses":     "asdict dataclass",
	"datetime":        "timedelta timezone",
	"decimal":         "Decimal",
	"enum":            "Enum IntEnum StrEnum",
	"fractions":       "Fraction",
	"functools":       "cached_property lru_cache partial reduce wraps",
	"io":              "BytesIO StringIO",
	"pathlib":         "Path PurePath",
	"typing": `Annotated Any ClassVar Dict Final Generic List Literal NamedTuple NewType NoReturn Optional Protocol Set
		TYPE_CHECKING Tuple Type TypeAlias TypeVar TypedDict Union cast overload`,
	"uuid": "UUID uuid4",
}

// datetimeMembers are those of the module. Any other is one of the class of the same name.
var datetimeMembers = strings.Fields("date datetime time timedelta timezone tzinfo UTC MINYEAR MAXYEAR")

// Standard implements [lang.Supplier].
func (*modules) Standard(name, member string) []source.ImportSpec {
	if name == "datetime" && !slices.Contains(datetimeMembers, member) {
		return []source.ImportSpec{{Module: name, Name: name, Local: name}}
	}
	if member != "" && pystdlib.Has(name) {
		return []source.ImportSpec{{Module: name, Local: name}}
	}
	for module, names := range commonNames {
		if slices.Contains(strings.Fields(names), name) {
			return []source.ImportSpec{{Module: module, Name: name, Local: name}}
		}
	}
	return nil
}

// IsGlobal implements [lang.Supplier].
func (*modules) IsGlobal(string) bool { return false }

// CheckedName implements [lang.Supplier].
func (*modules) CheckedName(string) string { return "names.py" }
