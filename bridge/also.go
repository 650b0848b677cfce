package bridge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
)

const (
	// MaxAlso is the most places that a request's Also may name.
	MaxAlso = 200
	// AlsoReview is the word in Also for every place in the review list that spells the name.
	AlsoReview = "review"

	maxPlaceBytes = 1000
)

// endOfPlace matches a comma that follows a whole place. Any other comma is part of
// a file's name.
var endOfPlace = regexp.MustCompile(`(?:^\s*(?:` + AlsoReview + `)?|:\d+)\s*,`)

// splitPlaces turns items that may be lists, such as "a.py:1, b.py:2", into single places.
func splitPlaces(items []string) ([]string, error) {
	var places []string
	for _, rest := range items {
		for rest != "" {
			place := rest
			rest = ""
			if match := endOfPlace.FindStringIndex(place); match != nil {
				place, rest = place[:match[1]-len(",")], place[match[1]:]
			}
			place = strings.TrimSpace(place)
			if len(place) > maxPlaceBytes {
				return nil, fmt.Errorf("a place in also is at most %d bytes", maxPlaceBytes)
			}
			if place != "" && !slices.Contains(places, place) {
				places = append(places, place)
			}
			if len(places) > MaxAlso {
				return nil, fmt.Errorf("also takes at most %d places; the word %s stands for all that spell the name", MaxAlso, AlsoReview)
			}
		}
	}
	return places, nil
}

// relativePlaces writes the path of each place as answers do: relative to the root.
func (b *Bridge) relativePlaces(root string, places []string) ([]string, error) {
	var relative []string
	for _, place := range places {
		if place == AlsoReview {
			relative = append(relative, place)
			continue
		}
		path := resolve.ParsePlace(place).Path
		holder, rel := b.locate([]string{root}, path)
		if holder != root {
			return nil, fmt.Errorf("%s is not in the workspace %s, as the symbol is", place, root)
		}
		relative = append(relative, rel+strings.TrimPrefix(place, path))
	}
	return relative, nil
}
