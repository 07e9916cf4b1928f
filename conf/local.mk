dist_man_MANS = docs/catalpa.1
confdir = $(sysconfdir)/catalpa
dist_conf_DATA = conf/catalpa.conf
unitdir = $(prefix)/lib/systemd/system
dist_unit_DATA = conf/catalpa.service
