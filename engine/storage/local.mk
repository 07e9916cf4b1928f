libengine_a_SOURCES += \
	engine/storage/commit.c \
	engine/storage/compaction.c \
	engine/storage/counters.c \
	engine/storage/counters.h \
	engine/storage/index.c \
	engine/storage/index.h \
	engine/storage/journal.h \
	engine/storage/key_run.c \
	engine/storage/key_run.h \
	engine/storage/locks.c \
	engine/storage/locks.h \
	engine/storage/shared.c \
	engine/storage/shared.h \
	engine/storage/store.c \
	engine/storage/store.h \
	engine/storage/table.c \
	engine/storage/table.h \
	engine/storage/table_relation.c \
	engine/storage/table_relation.h \
	engine/storage/table_statistics.c \
	engine/storage/table_statistics.h \
	engine/storage/table_write.c \
	engine/storage/table_write.h \
	engine/storage/transaction.c \
	engine/storage/transaction.h \
	engine/storage/tree.c \
	engine/storage/tree.h
