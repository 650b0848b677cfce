package format_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// fill sets everything in v to a value other than zero, and gives each slice
// the length that sliceLength returns for the type of its elements. It finds
// the fields by reflection, so that one added to Answer later is covered too.
func fill(t *testing.T, v reflect.Value, sliceLength func(element reflect.Type) int) {
	t.Helper()
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(1)
	case reflect.Uint8:
		v.SetUint(1)
	case reflect.String:
		v.SetString("text")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), sliceLength)
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field, sliceLength)
		}
	case reflect.Slice:
		length := sliceLength(v.Type().Elem())
		if length == leaveNil {
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(t, v.Index(i), sliceLength)
		}
	default:
		t.Fatalf("teach Clone, fill and sharedMemory about %s", v.Type())
	}
}

// leaveNil is the length of a slice that fill does not make.
const leaveNil = -1

// sharedMemory names the pointers and slices that two equal values have in common.
func sharedMemory(name string, a, b reflect.Value) (shared []string) {
	switch a.Kind() {
	case reflect.Pointer:
		if a.Pointer() == b.Pointer() {
			return []string{name}
		}
		return sharedMemory(name, a.Elem(), b.Elem())
	case reflect.Slice:
		if a.Pointer() == b.Pointer() {
			return []string{name}
		}
		for i := range a.Len() {
			shared = append(shared, sharedMemory(fmt.Sprintf("%s[%d]", name, i), a.Index(i), b.Index(i))...)
		}
	case reflect.Struct:
		for i := range a.NumField() {
			shared = append(shared, sharedMemory(name+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))...)
		}
	}
	return shared
}

func TestCloneSharesNoMemory(t *testing.T) {
	var original *format.Answer
	fill(t, reflect.ValueOf(&original).Elem(), func(reflect.Type) int { return 2 })
	clone := original.Clone()
	if !reflect.DeepEqual(clone, original) {
		t.Fatalf("got  %+v\nwant %+v", clone, original)
	}
	for _, name := range sharedMemory("Answer", reflect.ValueOf(original), reflect.ValueOf(clone)) {
		t.Errorf("Clone does not copy %s", name)
	}
}

// JSON has null for a nil slice and [] for an empty one. DeepEqual tells them apart too.
func TestCloneKeepsNilAndEmptyApart(t *testing.T) {
	originals := []*format.Answer{nil, {}}
	for _, length := range []int{leaveNil, 0} {
		everywhere := func(reflect.Type) int { return length }
		// Hits and files are reached only through slices that hold something.
		innermostOnly := func(element reflect.Type) int {
			if element.Kind() == reflect.Struct {
				return 1
			}
			return length
		}
		for _, sliceLength := range []func(reflect.Type) int{everywhere, innermostOnly} {
			original := new(format.Answer)
			fill(t, reflect.ValueOf(original).Elem(), sliceLength)
			originals = append(originals, original)
		}
	}
	for _, original := range originals {
		if clone := original.Clone(); !reflect.DeepEqual(clone, original) {
			t.Errorf("got  %#v\nwant %#v", clone, original)
		}
	}
}
