libengine_a_SOURCES += \
	engine/vector/batch.c \
	engine/vector/batch.h \
	engine/vector/chunk.c \
	engine/vector/chunk.h \
	engine/vector/column_buffer.c \
	engine/vector/column_buffer.h \
	engine/vector/column_builder.c \
	engine/vector/column_builder.h \
	engine/vector/concatenate.c \
	engine/vector/convert.h \
	engine/vector/gather.c \
	engine/vector/mask.c \
	engine/vector/mask.h \
	engine/vector/segment.h \
	engine/vector/segment_builder.c \
	engine/vector/segment_builder.h \
	engine/vector/shared_dictionary.c \
	engine/vector/simd.h \
	engine/vector/statistics.c \
	engine/vector/statistics.h \
	engine/vector/string_table.c \
	engine/vector/string_table.h \
	engine/vector/text_builder.c \
	engine/vector/text_builder.h \
	engine/vector/vector.c \
	engine/vector/vector.h
