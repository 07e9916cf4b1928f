EXTRA_DIST += server/spark/messages.proto

if HAVE_SPARK
server_catalpa_SOURCES += \
	server/spark/connect.c \
	server/spark/connect.h \
	server/spark/dial.c \
	server/spark/dial.h \
	server/spark/endpoint.c \
	server/spark/endpoint.h \
	server/spark/failure.c \
	server/spark/failure.h \
	server/spark/grpc.c \
	server/spark/grpc.h \
	server/spark/http2.c \
	server/spark/http2.h \
	server/spark/sessions.c \
	server/spark/sessions.h

SPARK_GENERATED = server/spark/messages.pb-c.c server/spark/messages.pb-c.h
nodist_server_catalpa_SOURCES = $(SPARK_GENERATED)
BUILT_SOURCES += $(SPARK_GENERATED)
CLEANFILES += $(SPARK_GENERATED)

server/spark/messages.pb-c.c: server/spark/messages.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. server/spark/messages.proto
server/spark/messages.pb-c.h: server/spark/messages.pb-c.c
endif
