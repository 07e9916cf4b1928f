#include "engine/sources/roots.h"
#include "tests/unit/files.h"
#include <sys/stat.h>
#include <unistd.h>

static const Relation *table(const char *path, const char *option)
{
    return file_relation_create(cx, &(FileTable){.options = OPTIONS(format(cx, "path=%s", path), option)});
}

TEST(nothing_outside_the_roots_is_reached)
{
    const char *outside = write_file("../secret.csv", TEXT("a\n1\n"));
    write_file("in/t.csv", TEXT("a\n2\n"));
    ck_assert_int_eq(symlink(outside, file_roots_absolute(cx, "link.csv")), 0);
    ck_assert_int_eq(symlink("..", file_roots_absolute(cx, "up")), 0);
    ck_assert_int_eq(symlink("../absent.csv", file_roots_absolute(cx, "dangling.csv")), 0);
    const char *paths[] = {"../secret.csv", "in/../../secret.csv", outside,  "link.csv",    "up/secret.csv",
                           "../*.csv",      "../absent.csv",       "l*.csv", "dangling.csv"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_fails(table(paths[i], NULL), "42501");
    const char *name;
    assert_fails(file_roots_open_parent(cx, "up/new.csv", &name) >= 0, "42501");
    ck_assert_pstr_eq(scanned_rows(table("up/root/in/t.csv", NULL)), "2\n");
    assert_fails(table("in/absent.csv", NULL), "58P01");
}

TEST(the_data_folder_and_a_root_files_neighbours_are_refused)
{
    const char *root = write_file("t.csv", TEXT("a\n1\n")), *other = write_file("data/t.csv", TEXT("a\n1\n"));
    const char *folder = file_roots_absolute(cx, "."), *data = file_roots_absolute(cx, "data");
    cx->file_roots = file_roots_create(cx, &folder, 1, data);
    assert_fails(table("data/t.csv", NULL), "42501");
    cx->file_roots = file_roots_create(cx, &root, 1, NULL);
    assert_ok(table(root, NULL));
    assert_fails(table(other, NULL), "42501");
}

TEST(a_pipe_is_refused_without_waiting)
{
    write_file("t.csv", TEXT(""));
    ck_assert_int_eq(mkfifo(file_roots_absolute(cx, "pipe.csv"), 0600), 0);
    assert_fails(table("pipe.csv", NULL), "42809");
}

TEST(a_changed_file_is_never_read_as_the_old_one)
{
    write_file("t.csv", TEXT("a\n1\n"));
    const Relation *old = table("t.csv", NULL);
    ck_assert_ptr_eq(file_relation_current(cx, old), old);
    write_file("t.csv", TEXT("a\nx\n"));
    assert_fails(scanned_rows(old), "55000");
    ck_assert_pstr_eq(scanned_rows(file_relation_current(cx, old)), "x\n");
}

TEST(a_glob_or_folder_is_one_table)
{
    write_file("m/2.csv", TEXT("cost,ID,shop\n4.75,2,quay\n"));
    write_file("m/1.csv", TEXT("id;cost\n1;4\n"));
    write_file("m/_SUCCESS", TEXT(""));
    write_file("m/notes.md", TEXT("not data"));
    const char *paths[] = {"m/*.csv", "m", "m/", "**/?.csv"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const Relation *relation = table(paths[i], NULL);
        assert_ok(relation);
        ck_assert_str_eq(listed_columns(relation), "id int8, cost numeric, shop text");
        ck_assert_pstr_eq(scanned_rows(relation), "1|4.00|<null>\n2|4.75|quay\n");
    }
    assert_fails(table("m/*.tsv", NULL), "58P01");
}

TEST(partition_folders_are_columns_that_prune)
{
    write_file("p/year=2023/town=a%2Fb/t.csv", TEXT("n\n1\n"));
    write_file("p/year=2024/town=__HIVE_DEFAULT_PARTITION__/t.csv", TEXT("n\n2\n"));
    const Relation *relation = table("p", NULL);
    ck_assert_str_eq(listed_columns(relation), "n int8, year int8, town text");
    ck_assert_pstr_eq(scanned_rows(relation), "1|2023|a/b\n2|2024|<null>\n");
    ScanBound from_2024 = {1, {value_int(2024)}, DATUM_NULL};
    ck_assert_uint_eq(
        relation->kind->open(cx, relation, &(ScanRequest){.bounds = &from_2024, .bound_count = 1})->morsels, 1);
    ck_assert_pstr_eq(scanned_rows(table("p/year=2023", "filename=true")), "1|a/b|p/year=2023/town=a%2Fb/t.csv\n");
}
