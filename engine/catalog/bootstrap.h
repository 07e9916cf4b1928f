/* What every database starts with. */
#pragma once
#include "engine/catalog/catalog.h"

/* Installs the built-in roles and schemas in cx->transaction. The data folder's entries then take their places. */
void catalog_bootstrap(Context *cx);
