/* The abbreviations that PostgreSQL reads by default. */
#include "engine/types/time/zone_data.h"

static const struct {
    const char *abbreviation;
    int16_t minutes; /* east */
    bool is_dst;
} fixed[] = {
    {"ACDT", 630, true},
    {"ACSST", 630, true},
    {"ACST", 570},
    {"ACT", -300},
    {"ACWST", 525},
    {"ADT", -180, true},
    {"AEDT", 660, true},
    {"AESST", 660, true},
    {"AEST", 600},
    {"AFT", 270},
    {"AKDT", -480, true},
    {"AKST", -540},
    {"ALMST", 420, true},
    {"ALMT", 360},
    {"AMT", -240},
    {"AST", -240},
    {"AWSST", 540, true},
    {"AWST", 480},
    {"AZOST", 0, true},
    {"AZOT", -60},
    {"BDST", 120, true},
    {"BDT", 360},
    {"BNT", 480},
    {"BORT", 480},
    {"BOT", -240},
    {"BRA", -180},
    {"BRST", -120, true},
    {"BRT", -180},
    {"BST", 60, true},
    {"BTT", 360},
    {"CADT", 630, true},
    {"CAST", 570},
    {"CCT", 480},
    {"CDT", -300, true},
    {"CEST", 120, true},
    {"CET", 60},
    {"CETDST", 120, true},
    {"CHADT", 825, true},
    {"CHAST", 765},
    {"CHUT", 600},
    {"CLST", -180, true},
    {"COT", -300},
    {"CST", -360},
    {"CXT", 420},
    {"DDUT", 600},
    {"EAT", 180},
    {"EDT", -240, true},
    {"EEST", 180, true},
    {"EET", 120},
    {"EETDST", 180, true},
    {"EGST", 0, true},
    {"EGT", -60},
    {"EST", -300},
    {"FET", 180},
    {"FJST", 780, true},
    {"FJT", 720},
    {"FNST", -60, true},
    {"FNT", -120},
    {"GALT", -360},
    {"GAMT", -540},
    {"GFT", -180},
    {"GILT", 720},
    {"GMT", 0},
    {"HKT", 480},
    {"HST", -600},
    {"ICT", 420},
    {"IDT", 180, true},
    {"IRT", 210},
    {"IST", 120},
    {"JAYT", 540},
    {"JST", 540},
    {"KDT", 600, true},
    {"KGST", 360, true},
    {"KST", 540},
    {"LHST", 630},
    {"LIGT", 600},
    {"MART", -570},
    {"MDT", -360, true},
    {"MEST", 120, true},
    {"MESZ", 120, true},
    {"MET", 60},
    {"METDST", 120, true},
    {"MEZ", 60},
    {"MHT", 720},
    {"MMT", 390},
    {"MPT", 600},
    {"MSD", 240, true},
    {"MST", -420},
    {"MUST", 300, true},
    {"MUT", 240},
    {"MVT", 300},
    {"MYT", 480},
    {"NDT", -150, true},
    {"NFT", -210},
    {"NPT", 345},
    {"NST", -210},
    {"NZDT", 780, true},
    {"NZST", 720},
    {"NZT", 720},
    {"PDT", -420, true},
    {"PET", -300},
    {"PGT", 600},
    {"PHT", 480},
    {"PKST", 360, true},
    {"PKT", 300},
    {"PMDT", -120, true},
    {"PMST", -180},
    {"PONT", 660},
    {"PST", -480},
    {"PWT", 540},
    {"PYST", -180, true},
    {"RET", 240},
    {"SADT", 630, true},
    {"SAST", 120},
    {"SCT", 240},
    {"TAHT", -600},
    {"TFT", 300},
    {"TJT", 300},
    {"TOT", 780},
    {"TRUT", 600},
    {"TVT", 720},
    {"UCT", 0},
    {"ULAST", 540, true},
    {"UT", 0},
    {"UTC", 0},
    {"UYST", -120, true},
    {"UYT", -180},
    {"UZST", 360, true},
    {"UZT", 300},
    {"VUT", 660},
    {"WADT", 480, true},
    {"WAKT", 720},
    {"WAST", 420},
    {"WAT", 60},
    {"WDT", 540, true},
    {"WET", 0},
    {"WETDST", 60, true},
    {"WFT", 720},
    {"WGST", -120, true},
    {"WGT", -180},
    {"XJT", 360},
    {"YAPT", 600},
    {"YEKST", 360, true},
    {"Z", 0},
    {"ZULU", 0},
};

/* Those whose offset has changed over the years follow a zone. */
static const struct {
    const char *abbreviation, *zone;
} changing[] = {
    {"AMST", "Asia/Yerevan"},
    {"ANAST", "Asia/Anadyr"},
    {"ANAT", "Asia/Anadyr"},
    {"ARST", "America/Argentina/Buenos_Aires"},
    {"ART", "America/Argentina/Buenos_Aires"},
    {"AZST", "Asia/Baku"},
    {"AZT", "Asia/Baku"},
    {"CKT", "Pacific/Rarotonga"},
    {"CLT", "America/Santiago"},
    {"DAVT", "Antarctica/Davis"},
    {"EASST", "Pacific/Easter"},
    {"EAST", "Pacific/Easter"},
    {"FKST", "Atlantic/Stanley"},
    {"FKT", "Atlantic/Stanley"},
    {"GEST", "Asia/Tbilisi"},
    {"GET", "Asia/Tbilisi"},
    {"GYT", "America/Guyana"},
    {"IOT", "Indian/Chagos"},
    {"IRKST", "Asia/Irkutsk"},
    {"IRKT", "Asia/Irkutsk"},
    {"KGT", "Asia/Bishkek"},
    {"KOST", "Pacific/Kosrae"},
    {"KRAST", "Asia/Krasnoyarsk"},
    {"KRAT", "Asia/Krasnoyarsk"},
    {"LHDT", "Australia/Lord_Howe"},
    {"LINT", "Pacific/Kiritimati"},
    {"LKT", "Asia/Colombo"},
    {"MAGST", "Asia/Magadan"},
    {"MAGT", "Asia/Magadan"},
    {"MAWT", "Antarctica/Mawson"},
    {"MSK", "Europe/Moscow"},
    {"NOVST", "Asia/Novosibirsk"},
    {"NOVT", "Asia/Novosibirsk"},
    {"NUT", "Pacific/Niue"},
    {"OMSST", "Asia/Omsk"},
    {"OMST", "Asia/Omsk"},
    {"PETST", "Asia/Kamchatka"},
    {"PETT", "Asia/Kamchatka"},
    {"PYT", "America/Asuncion"},
    {"SGT", "Asia/Singapore"},
    {"TKT", "Pacific/Fakaofo"},
    {"TMT", "Asia/Ashgabat"},
    {"ULAT", "Asia/Ulaanbaatar"},
    {"VET", "America/Caracas"},
    {"VLAST", "Asia/Vladivostok"},
    {"VLAT", "Asia/Vladivostok"},
    {"VOLT", "Europe/Volgograd"},
    {"YAKST", "Asia/Yakutsk"},
    {"YAKT", "Asia/Yakutsk"},
    {"YEKT", "Asia/Yekaterinburg"},
};

const char *zone_abbreviation_at(size_t index)
{
    if (index < COUNT_OF(fixed))
        return fixed[index].abbreviation;
    index -= COUNT_OF(fixed);
    return index < COUNT_OF(changing) ? changing[index].abbreviation : NULL;
}

static const TimeZone *standing_for(Context *cx, const TimeZone *zone, const char *abbreviation)
{
    TimeZone *copy = arena_copy(cx->arena, zone, sizeof(*zone));
    copy->abbreviation = abbreviation;
    return copy;
}

static const TimeZone *constant(Context *cx, ZoneState state)
{
    return MAKE(cx->arena, TimeZone, state.abbreviation, MAKE(cx->arena, ZoneChange, INT64_MIN, state), 1);
}

static const TimeZone *of_session(Context *cx, Text abbreviation)
{
    const TimeZone *zone = formatting_of(cx)->zone;
    const ZoneState *meant = zone ? zone_find_abbreviation(zone, abbreviation, INT64_MAX) : NULL;
    if (!meant)
        return NULL;
    for (size_t i = 0; i < zone->change_count; i++) {
        const ZoneState *state = &zone->changes[i].state;
        if (state->offset != meant->offset && strcmp(state->abbreviation, meant->abbreviation) == 0)
            return standing_for(cx, zone, meant->abbreviation);
    }
    return constant(cx, *meant);
}

const TimeZone *zone_abbreviated(Context *cx, Text abbreviation)
{
    enum { LONGEST = 10 };
    if (!abbreviation.length || abbreviation.length > LONGEST)
        return NULL;
    const TimeZone *zone = of_session(cx, abbreviation);
    if (zone)
        return zone;
    char initial = (char)(abbreviation.data[0] & ~0x20);
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (fixed[i].abbreviation[0] == initial && text_is_word(abbreviation, fixed[i].abbreviation))
            return constant(cx, (ZoneState){fixed[i].minutes * 60, fixed[i].is_dst, fixed[i].abbreviation});
    for (size_t i = 0; i < COUNT_OF(changing); i++)
        if (text_is_word(abbreviation, changing[i].abbreviation) &&
            (zone = zone_from_tzdata(text_of(changing[i].zone))))
            return standing_for(cx, zone, changing[i].abbreviation);
    return NULL;
}
