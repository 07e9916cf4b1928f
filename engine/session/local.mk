libengine_a_SOURCES += \
	engine/session/activity.c \
	engine/session/block.c \
	engine/session/compiled.c \
	engine/session/compiled.h \
	engine/session/cursor.c \
	engine/session/cursor.h \
	engine/session/database.c \
	engine/session/functions.c \
	engine/session/plan_pool.c \
	engine/session/portal.c \
	engine/session/portal.h \
	engine/session/portals.c \
	engine/session/prepared.c \
	engine/session/role_settings.c \
	engine/session/session.c \
	engine/session/session.h \
	engine/session/set.c \
	engine/session/setting_table.c \
	engine/session/settings.c \
	engine/session/settings.h \
	engine/session/statements.c \
	engine/session/temporary.c
