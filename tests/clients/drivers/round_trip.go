// Go's lib/pq: see test_drivers.py for what this prints.
package main

import (
	"bufio"
	"database/sql"
	"fmt"
	"os"
	"strings"

	"github.com/lib/pq"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	db := must(sql.Open("postgres", ""))
	db.SetMaxOpenConns(1)
	check(db.Ping())
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		name, text, _ := strings.Cut(lines.Text(), "\t")
		var value any
		check(db.QueryRow("SELECT $1::text::"+name, text).Scan(&value))
		check(db.QueryRow("SELECT $1::"+name+"::text", value).Scan(&text))
		fmt.Println(text)
	}
	must(db.Exec("CREATE TEMP TABLE t (n int)"))
	transaction := must(db.Begin())
	load := must(transaction.Prepare(pq.CopyIn("t", "n")))
	for n := 1; n <= 100; n++ {
		must(load.Exec(n))
	}
	check(load.Close())
	check(transaction.Commit())
	_, err := db.Exec("SELECT 1 / 0")
	fmt.Println(err.(*pq.Error).Code)
	var sum int
	check(db.QueryRow("SELECT sum(n) FROM t").Scan(&sum))
	fmt.Println(sum)
}
