/* libFuzzer targets for Catalpa's own parsers. Each is one function, given a guarded context whose errors are fine. */
#pragma once
#include "engine/engine.h"

typedef bool (*FuzzTarget)(Context *cx, Text input);

bool fuzz_wire(Context *cx, Text input);
bool fuzz_sql(Context *cx, Text input);
bool fuzz_types(Context *cx, Text input);
bool fuzz_csv(Context *cx, Text input);
bool fuzz_json(Context *cx, Text input);
bool fuzz_parquet(Context *cx, Text input);
bool fuzz_arrow(Context *cx, Text input);

/* Runs statements to their end, in a session that lasts for the process and has the file root `fuzz_folder`. */
bool fuzz_run(const char *sql);
extern char fuzz_folder[];
