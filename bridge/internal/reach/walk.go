package reach

import (
	"cmp"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
)

// A testSet has one bit for each test. In a larger suite neighbours share a bit, which can only add tests.
type testSet [16]uint64

// setSize leaves the last bit for atLoad.
const setSize = len(testSet{})*64 - 1

// atLoad stands for loading every file, as if that were one more test.
var atLoad = testSet{len(testSet{}) - 1: 1 << 63}

func (s testSet) union(other testSet) testSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s testSet) intersection(other testSet) testSet {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s testSet) isEmpty() bool { return s == testSet{} }

func (g *Graph) setOf(test int) (s testSet) {
	bit := test * min(setSize, len(g.tests)) / len(g.tests)
	s[bit/64] = 1 << (bit % 64)
	return s
}

// Doubt is a reason why more tests than the chosen ones may reach the changed code.
type Doubt struct {
	Reason string
	// At does not exist for a doubt about the whole walk.
	At attempt.Site
}

// Walk returns every test, with those chosen that may run the code at which the walk was begun.
// It stops looking at a deadline, and then says so among the doubts, which come nearest first.
func (g *Graph) Walk(deadline time.Time) ([]Test, []Doubt) {
	isDone := g.explore(deadline)
	g.spreadLive()
	g.spreadOpen()
	g.addLoadingTests()

	tests := make([]Test, len(g.tests))
	var passedOver testSet
	for i, t := range g.tests {
		tests[i] = t.Test
		if t.node.open.intersection(g.setOf(i)).isEmpty() {
			passedOver = passedOver.union(g.setOf(i))
		} else {
			tests[i].Chosen, tests[i].Distance = true, t.node.distance
		}
	}
	doubts := g.doubts(passedOver)
	if !isDone {
		g.a.DependsOnTiming()
		doubts = append([]Doubt{{Reason: "time ran out before all users of the changed code were followed"}}, doubts...)
	}
	return tests, doubts
}

func (n *node) findUsers() {
	if expand := n.expand; expand != nil {
		n.expand = nil
		expand(n)
	}
}

// explore finds the users of all that the starts lead to, nearest first, and then those of their classes.
func (g *Graph) explore(deadline time.Time) (isDone bool) {
	var classes []*node
	// queues holds the nodes at each distance.
	queues := [][]*node{nil, slices.Clone(g.starts)}
	for distance := 1; distance < len(queues); distance++ {
		for i := 0; i < len(queues[distance]); i++ {
			n := queues[distance][i]
			if n.distance > 0 {
				continue
			}
			if time.Now().After(deadline) {
				return false
			}
			n.distance = distance
			g.walked++
			n.findUsers()
			classes = append(classes, n.class)
			for _, e := range n.users {
				for len(queues) <= distance+e.cost {
					queues = append(queues, nil)
				}
				if e.to.distance == 0 {
					queues[distance+e.cost] = append(queues[distance+e.cost], e.to)
				}
			}
		}
	}
	seen := map[*node]bool{nil: true}
	for ; len(classes) > 0; classes = classes[1:] {
		n := classes[0]
		if seen[n] || n.distance > 0 {
			continue
		}
		if time.Now().After(deadline) {
			return false
		}
		seen[n] = true
		g.walked++
		n.findUsers()
		classes = append(classes, n.class)
		for _, e := range n.users {
			classes = append(classes, e.to)
		}
	}
	return true
}

// spread updates nodes until none changes. Update returns those that a node's change affects.
func spread(from []*node, update func(n *node) (affected []*node)) {
	queue := slices.Clone(from)
	isQueued := map[*node]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		isQueued[queue[0]] = false
		for _, next := range update(queue[0]) {
			if !isQueued[next] {
				isQueued[next], queue = true, append(queue, next)
			}
		}
	}
}

// spreadLive goes from the tests to all that each may run.
func (g *Graph) spreadLive() {
	uses := map[*node][]*node{}
	for _, n := range g.all {
		for _, e := range n.users {
			uses[e.to] = append(uses[e.to], n)
		}
		if n.class != nil {
			uses[n.class] = append(uses[n.class], n)
		}
	}
	var first []*node
	for i, t := range g.tests {
		t.node.live = g.setOf(i)
		first = append(first, uses[t.node]...)
	}
	for _, n := range g.all {
		if n.callsAtLoad {
			first = append(first, n)
		}
	}
	isFirst := map[*node]bool{}
	first = slices.DeleteFunc(first, func(n *node) bool {
		isRepeat := isFirst[n]
		isFirst[n] = true
		return isRepeat
	})
	spread(first, func(n *node) []*node {
		live := n.liveUsers()
		if n.callsAtLoad {
			live = live.union(atLoad)
		}
		if n.class != nil {
			live = live.intersection(n.class.live)
		}
		if live == n.live {
			return nil
		}
		n.live = live
		return uses[n]
	})
}

func (n *node) liveUsers() (live testSet) {
	for _, e := range n.users {
		live = live.union(e.to.live)
	}
	return live
}

// spreadOpen goes from the changed code to the tests. A method passes on only those that reach its class.
func (g *Graph) spreadOpen() {
	for _, n := range g.starts {
		for i := range n.open {
			n.open[i] = ^uint64(0)
		}
	}
	spread(g.starts, func(n *node) (affected []*node) {
		open := n.open
		if n.class != nil {
			open = open.intersection(n.class.live)
		}
		for _, e := range n.users {
			if wider := e.to.open.union(open); wider != e.to.open {
				e.to.open, affected = wider, append(affected, e.to)
			}
		}
		return affected
	})
}

// addLoadingTests makes sure that some chosen test loads each file which may call the changed code while it
// is loaded. A failure there breaks every test that does, whether or not it uses the result.
func (g *Graph) addLoadingTests() {
	testsIn := map[string][]int{}
	for i, t := range g.tests {
		testsIn[t.Path] = append(testsIn[t.Path], i)
	}
	isChosen := func(test int) bool { return !g.tests[test].node.open.intersection(g.setOf(test)).isEmpty() }
	isLoaded := map[*file]bool{}
	for _, n := range g.all {
		if !n.callsAtLoad || n.open.intersection(atLoad).isEmpty() || isLoaded[n.file] {
			continue
		}
		isLoaded[n.file] = true
		var loading []int
		seen := map[*file]bool{n.file: true}
		for queue := []*file{n.file}; len(queue) > 0; queue = queue[1:] {
			tests := testsIn[queue[0].Path]
			if slices.ContainsFunc(tests, isChosen) {
				loading = nil
				break
			}
			loading = append(loading, tests...)
			for _, importer := range queue[0].importers {
				if !seen[importer] {
					seen[importer], queue = true, append(queue, importer)
				}
			}
		}
		if len(loading) > 0 {
			nearest := g.tests[loading[0]].node
			nearest.open, nearest.distance = g.setOf(loading[0]), n.distance+guessed
		}
	}
}

// doubts leaves out those that could add no test but the chosen ones.
func (g *Graph) doubts(passedOver testSet) (doubts []Doubt) {
	matters := func(n *node) bool { return !n.open.intersection(passedOver).isEmpty() }
	nodes := attempt.Keep(g.all, matters)
	slices.SortStableFunc(nodes, func(x, y *node) int { return cmp.Compare(x.distance, y.distance) })
	add := func(reason string, n *node) {
		at := attempt.SiteAt(n.file.Source, 0)
		if n.kind == unit {
			at.Offset = n.decl.At
		}
		if doubt := (Doubt{reason, at}); !slices.Contains(doubts, doubt) {
			doubts = append(doubts, doubt)
		}
	}
	for _, n := range nodes {
		if n.doubt != "" {
			add(n.doubt, n)
		}
		if n.class == nil || n.liveUsers().intersection(n.open).intersection(passedOver).isEmpty() {
			continue
		}
		// Some tests use a member of this name, and were left out because they seem to have no such object.
		if n.class.doubt != "" {
			add(n.class.doubt, n.class)
		} else if n.class.live.union(atLoad) == atLoad && n.distance == 1 && !g.traits.NoLookupByName {
			add("tests use a member named "+n.decl.Name+", but none is seen to make a "+n.class.decl.Name, n.class)
		}
	}
	return doubts
}
