package mirror

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// PanicError is a panic that damage does not explain, and so a fault in this program.
type PanicError struct {
	cause any
	stack string
}

func (e *PanicError) Error() string { return fmt.Sprint(e.cause) }

// Stack returns the stack of the goroutine that panicked.
func (e *PanicError) Stack() string { return e.stack }

// Guard turns a panic into an error, as `defer Guard(&err)()`. bbolt and bleve map their files and
// trust them, so a memory fault, or a panic raised by one of the two, is ErrDamaged. Any other panic
// is a *PanicError.
func Guard(err *error) func() {
	before := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(before)
		cause := recover()
		if cause == nil {
			return
		}
		if _, fault := cause.(interface{ Addr() uintptr }); fault || raisedByStorage() {
			*err = fmt.Errorf("%w: ファイルが欠けているか、構造を読めません（%v）", ErrDamaged, cause)
			return
		}
		*err = &PanicError{cause, string(debug.Stack())}
	}
}

// raisedByStorage reports whether the current panic began under bbolt or bleve, as opposed to in our
// own code that they called back.
func raisedByStorage() bool {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)]) // from the panic outwards
	for {
		frame, more := frames.Next()
		switch name := frame.Function; {
		case strings.HasPrefix(name, "go.etcd.io/bbolt"), strings.HasPrefix(name, "github.com/blevesearch/"):
			return true
		case strings.HasPrefix(name, "github.com/houki-egov/"), !more:
			return false
		}
	}
}
