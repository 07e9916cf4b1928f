libengine_a_SOURCES += \
	engine/spark/client.h \
	engine/spark/cluster.c \
	engine/spark/cluster.h \
	engine/spark/decimals.c \
	engine/spark/expressions.c \
	engine/spark/file_scans.c \
	engine/spark/files.c \
	engine/spark/files.h \
	engine/spark/functions.c \
	engine/spark/joins.c \
	engine/spark/plans.c \
	engine/spark/select.c \
	engine/spark/select.h \
	engine/spark/spark.h \
	engine/spark/spark_scan.c \
	engine/spark/spark_scan.h \
	engine/spark/splits.c \
	engine/spark/splits.h \
	engine/spark/strategy.c \
	engine/spark/tables.c \
	engine/spark/terms.h \
	engine/spark/values.c \
	engine/spark/windows.c
