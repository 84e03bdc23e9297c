package bake_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bakeatlas/bakeatlas/bake"
)

func ExampleRun() {
	result, err := bake.Run(context.Background(), bake.Options{
		Game:     "game",
		Mods:     []string{"mods/autumn"},
		Progress: func(done, total int) { fmt.Printf("%d of %d\n", done, total) },
	})
	for _, message := range result.Messages {
		fmt.Println(message.Level, message.ID, message.Text)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("baked", result.Baked, "into", result.Cache)
}
