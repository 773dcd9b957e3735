package graders_test

import (
	"fmt"
	"log"

	"github.com/benchbot/benchbot/graders"
)

func Example() {
	grader, _ := graders.ForTask("past_eof")
	fmt.Println(grader.Reply("The file has only **412** lines."))
	fmt.Println(grader.Reply("The file has 4120 lines."))
	// Output:
	// 1
	// 0
}

func ExampleExpect() {
	grader, err := graders.Expect([]string{"teal"}, nil, []string{`\bsorry\b`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(grader.Reply("The note says Teal."), grader.Reply("Sorry, it may be teal."))
	// Output: 1 0
}
