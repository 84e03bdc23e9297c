// Package abort lets deeply nested work end at its first error, as the parsers of the standard library do. The work
// calls With, If or Must, and its entry point gets the error from Catch, on the same goroutine.
package abort

// stop is the panic that carries the error.
type stop struct{ err error }

// With ends the work.
func With(err error) { panic(stop{err}) }

// If ends the work unless err is nil.
func If(err error) {
	if err != nil {
		With(err)
	}
}

// Must returns a call's result, or ends the work with its error.
func Must[T any](result T, err error) T {
	If(err)
	return result
}

// Catch runs work, and returns the error that ended it, if any. Every other panic passes through.
func Catch(work func()) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case stop:
			err = value.err
		default:
			panic(value)
		}
	}()
	work()
	return nil
}
