libengine_a_SOURCES += \
	engine/optimizer/estimate.h \
	engine/optimizer/optimizer.h
