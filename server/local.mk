bin_PROGRAMS += server/catalpa
server_catalpa_LDADD = libprotocol.a $(ENGINE_LINK) $(SERVER_LIBS) $(SPARK_LIBS)
server_catalpa_DEPENDENCIES = libprotocol.a libengine.a
server_catalpa_SOURCES = \
	server/command.c \
	server/command.h \
	server/config.c \
	server/config.h \
	server/connection.c \
	server/connection.h \
	server/credentials.c \
	server/credentials.h \
	server/crew.c \
	server/crew.h \
	server/listeners.c \
	server/listeners.h \
	server/log.c \
	server/log.h \
	server/login.c \
	server/login.h \
	server/loop.c \
	server/loop.h \
	server/main.c \
	server/private_file.c \
	server/private_file.h \
	server/progress_bar.c \
	server/progress_bar.h \
	server/requests.c \
	server/requests.h \
	server/roster.c \
	server/roster.h \
	server/self_signed.c \
	server/self_signed.h \
	server/server.c \
	server/server.h \
	server/stream.c \
	server/stream.h \
	server/tls.c \
	server/tls.h
