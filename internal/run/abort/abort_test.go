package abort

import (
	"errors"
	"io"
	"testing"
)

func TestWorkEndsAtItsFirstError(t *testing.T) {
	sum := 0
	err := Catch(func() {
		sum += Must(1, nil)
		sum += Must(2, io.EOF)
		With(io.ErrClosedPipe)
	})
	if sum != 1 || !errors.Is(err, io.EOF) {
		t.Errorf("the work got to %d, and ended with %v", sum, err)
	}
}

func TestAnotherPanicIsNotTakenForAnError(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("the panic was caught")
		}
	}()
	_ = Catch(func() { panic(io.EOF) })
}
