// Package filelock takes locks that hold between processes, and that end when their process does.
package filelock

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"
)

// errBusy means that someone else holds the lock.
var errBusy = errors.New("the lock is held")

// Try locks a file, which it creates, or on Unix a directory. The lock is shared unless alone is set,
// and closing the result ends it.
func Try(path string, alone bool) (*os.File, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, err
	}
	if err := lock(file, alone); err != nil {
		file.Close()
		return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
	}
	return file, nil
}

// Wait is Try that waits for a busy lock.
func Wait(ctx context.Context, path string, alone bool) (*os.File, error) {
	for {
		file, err := Try(path, alone)
		if !errors.Is(err, errBusy) {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
