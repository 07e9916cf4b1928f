noinst_LIBRARIES += libprotocol.a
libprotocol_a_SOURCES = \
	protocol/backend.c \
	protocol/backend.h \
	protocol/data_row.c \
	protocol/data_row.h \
	protocol/frontend.c \
	protocol/frontend.h \
	protocol/scram.c \
	protocol/scram.h \
	protocol/startup.c \
	protocol/startup.h
