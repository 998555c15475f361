// All that a check sees of the analysis: the events, and the questions that it
// may ask about a path.
#ifndef CUJIT_ANALYSIS_QUERIES_H
#define CUJIT_ANALYSIS_QUERIES_H

#include "lib/analysis/queries/Bindings.h"
#include "lib/analysis/queries/Caches.h"
#include "lib/analysis/queries/Decisions.h"
#include "lib/analysis/queries/Destinations.h"
#include "lib/analysis/queries/Handles.h"
#include "lib/analysis/queries/Images.h"
#include "lib/analysis/queries/Lifetimes.h"
#include "lib/analysis/queries/Lists.h"
#include "lib/analysis/queries/Modules.h"
#include "lib/analysis/queries/Outputs.h"
#include "lib/analysis/queries/ProgramNames.h"
#include "lib/analysis/queries/Statuses.h"
#include "lib/analysis/queries/Uses.h"
#include "lib/analysis/queries/VersionTests.h"

#endif
