// Package failure says why a billboard or an icon could not be made. The phase that meets a fault
// describes it, and the later ones only pass the value on.
package failure

import "fmt"

// Failure is one fault. Its zero value is none. It names no definition and no model, because those
// that share a model or a sprite share its failure.
type Failure struct {
	What What
	Why  Why
	// Text is the cause in words.
	Text string
}

// What is the thing that failed.
type What uint8

// The things that can fail.
const (
	Model What = iota + 1
	// EditedModel is the model as an onBake hook leaves it.
	EditedModel
	Sprite
)

// Why is the kind of cause.
type Why uint8

// The kinds of cause.
const (
	// Invalid is content that cannot be used.
	Invalid Why = iota + 1
	NotFound
	// NotShipped is a source of the base cache that the game lacks. Text is that source's name.
	NotShipped
	// TooLarge holds only for pages of one size.
	TooLarge
	// Temporary is a fault of the moment, such as a locked file. Text is the whole message.
	Temporary
)

// ShipOption is what gives an exported game its source models.
const ShipOption = "the export option bakeatlas/ship_source_models"

// New describes err. It returns no failure for nil.
func New(what What, why Why, err error) Failure {
	if err == nil {
		return Failure{}
	}
	return Failure{what, why, err.Error()}
}

// Failed is false for the zero value.
func (f Failure) Failed() bool { return f.Why != 0 }

// Remembered says that the inputs' content decides the failure, so that the cache keeps it and the
// next run does not try again.
func (f Failure) Remembered() bool { return f.Why != Temporary }

// Describe words the failure for the named model.
func (f Failure) Describe(model string) string {
	switch {
	case f.Why == Temporary:
		return f.Text
	case f.Why == NotFound:
		return fmt.Sprintf("model %q not found", model)
	case f.Why == NotShipped:
		return fmt.Sprintf("the base has no such picture of %s, and %s is not shipped: the game has to be exported with %s",
			model, f.Text, ShipOption)
	case f.What == EditedModel:
		return model + ", after onBake: " + f.Text
	}
	return model + ": " + f.Text
}
