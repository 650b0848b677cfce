package experiment

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// Options say where results go and which part of an experiment to run.
type Options struct {
	Out         string // may be empty for a plan that is not run
	Lspbridge   string
	Arms, Tasks []string // none means all
	Repeats     int      // 0 means as the file says
	StandIn     bool
	RetryFailed bool
}

// A Plan is the episodes that a run would do. Making one starts no agent and
// leaves the output folder alone.
type Plan struct {
	// Total counts the selected episodes, of which Pending are still to run.
	Total   int
	Pending []Episode
	// Shape spells out the product that Total is.
	Shape    string
	Warnings []string

	spec    *Spec
	opts    Options
	agent   Agent
	corpus  corpus.Corpus
	content string // a digest of the repository's files
	intact  int64
}

// An Episode is one run of the agent.
type Episode struct {
	Key
	arm   Arm
	task  Task
	setup string
}

// NewPlan works out which episodes the output folder still lacks.
func NewPlan(ctx context.Context, spec *Spec, opts Options) (*Plan, error) {
	p := &Plan{spec: spec, opts: opts}
	if opts.StandIn {
		spec.Agent = Agent{Preset: StandIn}
	}
	if spec.Agent.Preset == StandIn {
		spec.Models = []string{StandIn} // its records must never carry a real model's name
	}
	var err error
	if p.agent, err = spec.Agent.resolved(); err != nil {
		return nil, err
	}
	if opts.Out != "" {
		if p.opts.Out, err = filepath.Abs(opts.Out); err != nil {
			return nil, err
		}
	}
	if err := p.openRepository(ctx); err != nil {
		return nil, err
	}
	if opts.Repeats > spec.Repeats {
		return nil, fmt.Errorf("--repeats can only narrow the file's repeats = %d", spec.Repeats)
	}
	arms, err := narrow("arm", spec.armNames(), opts.Arms)
	if err != nil {
		return nil, err
	}
	tasks, err := narrow("task", spec.taskNames(), opts.Tasks)
	if err != nil {
		return nil, err
	}
	repeats := spec.Repeats
	if opts.Repeats > 0 {
		repeats = opts.Repeats
	}
	p.Total = len(arms) * len(spec.Models) * len(tasks) * repeats
	p.Shape = fmt.Sprintf("arms %d × models %d × tasks %d × repeats %d", len(arms), len(spec.Models), len(tasks), repeats)
	if len(spec.Models) > 1 && !p.agent.uses("{model}") {
		return nil, fmt.Errorf("there are %d models, but agent.command has no {model}", len(spec.Models))
	}
	for _, arm := range spec.Arms {
		if arms[arm.Name] && !arm.OwnSearch && !p.agent.canDenySearch() {
			p.Warnings = append(p.Warnings, fmt.Sprintf("arm %q denies the agent's own search, but nothing tells the agent; set agent.deny_search", arm.Name))
		}
	}
	return p, p.findPending(func(k Key) bool { return arms[k.Arm] && tasks[k.Task] && k.Repeat <= repeats })
}

func narrow(what string, all, wanted []string) (map[string]bool, error) {
	if len(wanted) == 0 {
		wanted = all
	}
	chosen := map[string]bool{}
	for _, name := range wanted {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("no %s is named %q; choose from %q", what, name, all)
		}
		chosen[name] = true
	}
	return chosen, nil
}

func (p *Plan) findPending(selected func(Key) bool) (err error) {
	done := &Results{}
	if p.opts.Out != "" {
		if done, err = readRecords(p.opts.Out); err != nil {
			return err
		}
	}
	p.intact = done.intact
	for _, r := range done.Records {
		if r.StandIn != (p.agent.Preset == StandIn) {
			return fmt.Errorf("%s would mix the stand-in's episodes with a real agent's; choose another --out", p.opts.Out)
		}
	}
	for _, e := range p.episodes() {
		r, recorded := done.Records[e.Key]
		if recorded && r.Setup != e.setup {
			return fmt.Errorf("the agent, the timeout, the repository, arm %q or task %q has changed since %s recorded it; "+
				"undo the change or choose another --out", e.Arm, e.Task, p.opts.Out)
		}
		if selected(e.Key) && (!recorded || p.opts.RetryFailed && r.Status == Failed) {
			p.Pending = append(p.Pending, e)
		}
	}
	return nil
}

// episodes keeps the arms of a question together, so that a stopped run has
// whole pairs, and shuffles them, so that no arm always inherits a prompt cache.
func (p *Plan) episodes() (all []Episode) {
	s := p.spec
	random := rand.New(rand.NewPCG(s.Seed, 0))
	for repeat := 1; repeat <= s.Repeats; repeat++ {
		for _, task := range s.Tasks {
			for _, model := range s.Models {
				for _, i := range random.Perm(len(s.Arms)) {
					arm := s.Arms[i]
					all = append(all, Episode{Key{arm.Name, model, task.Name, repeat}, arm, task, digest(s.Agent, s.timeout, p.content, arm, task)})
				}
			}
		}
	}
	return all
}

func (p *Plan) openRepository(ctx context.Context) (err error) {
	switch {
	case p.spec.Root == "":
		p.corpus, err = corpus.Fetch(ctx, p.spec.Corpus)
	case p.spec.Sample > 0:
		p.corpus, err = corpus.Open(ctx, p.spec.Root)
	default: // written tasks need no oracle, so any language will do
		p.corpus.Name = filepath.Base(p.spec.Root)
		p.corpus.Root, err = filepath.EvalSymlinks(p.spec.Root)
	}
	if err != nil {
		return err
	}
	if resolve(p.opts.Out) == p.corpus.Root {
		return errors.New("--out is the repository itself; name a folder for the results")
	}
	if p.content, err = p.digestFiles(ctx); err != nil || p.spec.Sample == 0 {
		return err
	}
	answers, err := oracle.Analyze(ctx, p.corpus)
	if err != nil {
		return err
	}
	for _, q := range answers.Sampler(p.spec.Seed).Stratified(p.spec.Sample) {
		if task := taskFor(q); !slices.Contains(p.spec.taskNames(), task.Name) {
			p.spec.Tasks = append(p.spec.Tasks, task)
		}
	}
	if len(p.spec.Tasks) == 0 {
		return fmt.Errorf("%s is too small to sample questions from; write a [[task]]", p.corpus.Root)
	}
	return p.spec.checkTasks()
}

// resolve follows the symbolic links of a path whose end may not exist yet.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// withheld lists the paths inside the repository that hold the answers.
func (p *Plan) withheld() (paths []string) {
	for _, path := range []string{p.spec.path, p.opts.Out} {
		if relative, err := filepath.Rel(p.corpus.Root, resolve(path)); err == nil && filepath.IsLocal(relative) {
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	return paths
}

func (p *Plan) digestFiles(ctx context.Context) (string, error) {
	files, err := p.corpus.Files(ctx)
	if err != nil {
		return "", err
	}
	withheld, sums := p.withheld(), map[string][sha256.Size]byte{}
	for _, file := range files {
		if slices.ContainsFunc(withheld, func(path string) bool { return strings.HasPrefix(file+"/", path+"/") }) {
			continue
		}
		content, err := os.ReadFile(p.corpus.Path(file))
		if err != nil {
			return "", err
		}
		sums[file] = sha256.Sum256(content)
	}
	return digest(sums), nil
}
