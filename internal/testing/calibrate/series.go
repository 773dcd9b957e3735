package main

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// 12,000 consecutive wall times, in microseconds, of one unchanged SQLite
// query process on 2 cores with other work coming and going.
//
//go:embed testdata/spawn-series.txt
var spawnSeriesText string

// 1,096 rounds of an unchanged Go hook on 2 cores at a load of about 12, in microseconds. Each line has both
// sides' wall times in turn, their CPU times in turn, and their CPU times at once on one CPU.
//
//go:embed testdata/duet-series.txt
var duetSeriesText string

var spawnSeries = sync.OnceValue(func() []float64 { return milliseconds(spawnSeriesText) })

// round holds the two sides' times.
type round struct{ wall, cpuInTurn, cpuAtOnce []float64 }

var duetSeries = sync.OnceValue(func() (rounds []round) {
	for line := range slices.Chunk(milliseconds(duetSeriesText), 6) {
		rounds = append(rounds, round{wall: line[:2], cpuInTurn: line[2:4], cpuAtOnce: line[4:]})
	}
	return rounds
})

func milliseconds(text string) []float64 {
	var series []float64
	for field := range strings.FieldsSeq(text) {
		microseconds, err := strconv.ParseFloat(field, 64)
		if err != nil {
			panic(err)
		}
		series = append(series, microseconds/1000)
	}
	return series
}
