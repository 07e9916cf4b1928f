bin_PROGRAMS += server/catalpa
server_catalpa_LDADD = libprotocol.a $(ENGINE_LINK) $(SERVER_LIBS)
server_catalpa_DEPENDENCIES = libprotocol.a libengine.a
server_catalpa_SOURCES =
