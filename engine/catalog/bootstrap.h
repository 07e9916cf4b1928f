/* What every database starts with. */
#pragma once
#include "engine/catalog/catalog.h"

/* These install entries in cx->transaction: at every start; and in a new database, where they are then stored. */
void catalog_install_built_in(Context *cx);
void catalog_install_initial(Context *cx);
