/* Makes a database ready for this version. */
#pragma once

#include "store/db.h"

/* 0 for an empty file. Another program's database, or a newer one, is refused. */
bool schema_version(struct db *db, size_t *version, struct md_error *error);
bool schema_is_current(size_t version);

/* Creates or migrates the tables. Another program's database, or a newer one, is left untouched. */
bool schema_prepare(struct db *db, struct md_error *error);
