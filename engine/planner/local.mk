libengine_a_SOURCES += \
	engine/planner/planner.h
