/* The steps of "Operator Type Resolution" and "Function Type Resolution" in PostgreSQL's manual. */
#include "engine/analyzer/overloads.h"

typedef struct Contest {
    Context *cx;
    Candidates candidates;
    ExprList args;
} Contest;

static bool accepts(const Contest *contest, const Candidate *candidate, ExprList args)
{
    bool polymorphic = false;
    for (size_t i = 0; i < args.count; i++) {
        const Type *declared = candidate->types[i];
        if (type_is_polymorphic(declared))
            polymorphic = true;
        else if (declared != &type_any && !can_coerce(args.items[i]->type, declared, CAST_IMPLICIT))
            return false;
    }
    return !polymorphic || bind_types(contest->cx, candidate->types, args, &(TypeBindings){0});
}

/* Scores for keep_best(). A negative one rules a candidate out. */
typedef int (*Score)(const Contest *contest, const Candidate *candidate);

static int score_acceptance(const Contest *contest, const Candidate *candidate)
{
    return accepts(contest, candidate, contest->args) ? 0 : -1;
}

static int score_exact_types(const Contest *contest, const Candidate *candidate)
{
    int score = 0;
    for (size_t i = 0; i < contest->args.count; i++)
        score += !is_untyped(contest->args.items[i]) && same_type(contest->args.items[i]->type, candidate->types[i]);
    return score;
}

static int score_preferred_types(const Contest *contest, const Candidate *candidate)
{
    int score = 0;
    for (size_t i = 0; i < contest->args.count; i++) {
        const Type *actual = contest->args.items[i]->type, *declared = candidate->types[i];
        score += actual != &type_unknown &&
                 (same_type(actual, declared) || (declared->preferred && declared->category == actual->category));
    }
    return score;
}

static void keep_best(Contest *contest, Score score_of)
{
    Candidates *list = &contest->candidates;
    int best = 0;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        int score = score_of(contest, &list->items[i]);
        if (score > best)
            kept = 0;
        best = MAX(best, score);
        if (score == best)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

/* What the candidates agree that an untyped argument is: a string if any says so. */
typedef struct Guess {
    char category;
    bool preferred;
} Guess;

static bool guess_category(Candidates candidates, size_t position, Guess *guess)
{
    bool disputed = false;
    *guess = (Guess){candidates.items[0].types[position]->category};
    for (size_t i = 0; i < candidates.count; i++) {
        const Type *type = candidates.items[i].types[position];
        if (type->category == guess->category)
            guess->preferred |= type->preferred;
        else if (type->category == 'S')
            *guess = (Guess){'S', type->preferred};
        else
            disputed = true;
    }
    return !disputed || guess->category == 'S';
}

static void keep_guessed_categories(Contest *contest)
{
    Candidates *list = &contest->candidates;
    ExprList args = contest->args;
    Guess *guesses = NEW_ARRAY(contest->cx->arena, Guess, args.count);
    for (size_t a = 0; a < args.count; a++)
        if (is_untyped(args.items[a]) && !guess_category(*list, a, &guesses[a]))
            return;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool fits = true;
        for (size_t a = 0; fits && a < args.count; a++) {
            const Type *type = list->items[i].types[a];
            fits = !is_untyped(args.items[a]) ||
                   (type->category == guesses[a].category && (type->preferred || !guesses[a].preferred));
        }
        if (fits)
            list->items[kept++] = list->items[i];
    }
    if (kept)
        list->count = kept;
}

/* If the typed arguments all have one type, supposes that the untyped ones do too. */
static void keep_for_the_known_type(Contest *contest)
{
    const Expr *known = NULL;
    FOR_EACH (arg, contest->args) {
        if (is_untyped(arg))
            continue;
        if (known && !same_type(known->type, arg->type))
            return;
        known = arg;
    }
    if (!known)
        return;
    contest->args = exprs_copy(contest->cx, contest->args);
    for (size_t i = 0; i < contest->args.count; i++)
        contest->args.items[i] = known;
    keep_best(contest, score_acceptance);
}

Match choose_candidate(Context *cx, Candidates candidates, ExprList args, Candidate *chosen)
{
    Contest contest = {cx, candidates, args};
    keep_best(&contest, score_acceptance);
    if (!contest.candidates.count)
        return MATCH_NONE;
    keep_best(&contest, score_exact_types);
    keep_best(&contest, score_preferred_types);
    if (contest.candidates.count > 1)
        keep_guessed_categories(&contest);
    if (contest.candidates.count > 1)
        keep_for_the_known_type(&contest);
    if (contest.candidates.count != 1)
        return MATCH_AMBIGUOUS;
    *chosen = contest.candidates.items[0];
    contest.args = args;
    return (size_t)score_exact_types(&contest, chosen) == args.count ? MATCH_EXACT : MATCH_COERCED;
}
