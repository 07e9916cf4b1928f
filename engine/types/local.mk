libengine_a_SOURCES += \
	engine/types/array.h \
	engine/types/calendar.h \
	engine/types/datetime_iso.h \
	engine/types/enum.h \
	engine/types/formatting.h \
	engine/types/methods.h \
	engine/types/number_text.h \
	engine/types/numeric.h \
	engine/types/record.h \
	engine/types/type.h \
	engine/types/utf8.h \
	engine/types/value.h
