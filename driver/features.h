/* LLVM's target features, as -mattr and "target-features" name them: each is obeyed, harmless or refused. */
#pragma once

#include "support/context.h"

typedef struct {
    String name;
    bool is_on;
} FeatureWish;

/* Takes the first wish from a list such as "+a,-b". False at its end. */
bool features_take(String *list, FeatureWish *wish);

/* For a function's attribute: true if it is obeyed, and false if it is harmless. Refuses the rest. */
bool features_obey_attribute(Context *c, FeatureWish wish, Location location);

/* What is obeyed of -mattr's list, for target_choose. Refuses more than in an attribute, which may be a
 * front end's list of every feature: what a user types asks for something. */
String features_of_option(Context *c, String list);
