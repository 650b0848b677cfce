package servers

import (
	"context"
	"fmt"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// A program on PATH can be a version manager's shim with nothing behind it, or a
// wrapper of a release that never gets ready. Only running it tells, so it is tried
// first, and the pinned version takes over if it fails.

// failedPrograms maps a programVersion to its error. Workspaces share it, since
// finding out can take as long as the limit on a stall.
var failedPrograms sync.Map

// programVersion differs once a program is replaced, which earns it another try.
type programVersion struct {
	path  string
	stamp workspace.Stamp
}

func versionOf(program string) programVersion {
	return programVersion{program, workspace.StampOf(program)}
}

// earlierFailure is a [profile.LocateOptions.Failure].
func earlierFailure(program string) error {
	stored, _ := failedPrograms.Load(versionOf(program))
	err, _ := stored.(error)
	return err
}

func (srv *server) startOrFallBack(ctx context.Context) (*lspclient.Client, error) {
	first, _ := profile.Locate(ctx, srv.profile, srv.set.config.Project, profile.LocateOptions{NoInstall: true, Failure: earlierFailure})
	if !first.Replaceable { // Starting repeats and reports any error.
		return srv.start(ctx)
	}
	client, failure := srv.start(ctx)
	if failure == nil {
		if failure = client.Ready(ctx); failure == nil {
			return client, nil
		}
		client.Close()
	}
	if ctx.Err() != nil {
		return nil, failure
	}
	failed := versionOf(first.Command[0])
	failedPrograms.Store(failed, failure)
	client, err := srv.start(ctx)
	if err != nil {
		failedPrograms.Delete(failed) // The fault may not be the program's.
		return nil, fmt.Errorf("%w; the pinned version failed too: %w", failure, err)
	}
	return client, nil
}

// startLoadable takes a launch's fallback if the server cannot load the project with the launch itself.
func startLoadable(ctx context.Context, launch *profile.Launch, options lspclient.Options) (*lspclient.Client, error) {
	client, err := lspclient.Start(ctx, launch, options)
	if err != nil || launch.Fallback == nil {
		return client, err
	}
	failure, err := client.LoadFailure(ctx)
	if failure == "" && err == nil {
		return client, nil
	}
	client.Close()
	if err == nil {
		launch, err = launch.Fallback(failure)
	}
	if err != nil {
		return nil, err
	}
	return lspclient.Start(ctx, launch, options)
}
