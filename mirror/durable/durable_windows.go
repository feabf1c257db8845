package durable

import (
	"errors"
	"os"
	"syscall"
	"time"
)

const (
	errSharingViolation syscall.Errno = 32
	errHandleDiskFull   syscall.Errno = 39
	errDiskFull         syscall.Errno = 112
)

// SyncDir only checks that the folder exists: Windows cannot flush one, and NTFS journals names.
func SyncDir(dir string) error {
	_, err := os.Stat(dir)
	return err
}

// IsDiskFull reports whether a write failed for lack of space or quota.
func IsDiskFull(err error) bool {
	return errors.Is(err, errDiskFull) || errors.Is(err, errHandleDiskFull)
}

// rename waits for readers and virus scanners, as Windows will not replace a file that is open.
func rename(from, to string) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := os.Rename(from, to)
		busy := errors.Is(err, syscall.ERROR_ACCESS_DENIED) || errors.Is(err, errSharingViolation)
		if !busy || wait > time.Second {
			return err
		}
		time.Sleep(wait)
	}
}
