/* Each function is pieced together from arcs of the library's, scaled so that they are exact at their ends. */
#include "engine/functions/numbers/degrees.h"
#include <math.h>
#include <stdbool.h>

static const double radians_per_degree = M_PI / 180;

double degrees_of_radians(double radians)
{
    return radians / radians_per_degree;
}

double radians_of_degrees(double degrees)
{
    return degrees * radians_per_degree;
}

static double sine_to_30(double degrees)
{
    return sin(radians_of_degrees(degrees)) / sin(radians_of_degrees(30)) / 2;
}

static double cosine_to_60(double degrees)
{
    return 1 - (1 - cos(radians_of_degrees(degrees))) / (1 - cos(radians_of_degrees(60))) / 2;
}

typedef struct Direction {
    double sine, cosine;
} Direction;

static Direction direction_of(double degrees)
{
    double turn = fmod(degrees, 360), half_turn = fabs(turn) > 180 ? 360 - fabs(turn) : fabs(turn);
    bool below = (bool)signbit(turn) != (fabs(turn) > 180), behind = half_turn > 90;
    double acute = behind ? 180 - half_turn : half_turn;
    double sine = acute <= 30 ? sine_to_30(acute) : cosine_to_60(90 - acute);
    double cosine = acute <= 60 ? cosine_to_60(acute) : sine_to_30(90 - acute);
    return (Direction){below ? -sine : sine, behind ? -cosine : cosine};
}

double degrees_sin(double degrees)
{
    return direction_of(degrees).sine;
}

double degrees_cos(double degrees)
{
    return direction_of(degrees).cosine;
}

/* Adding 0 turns -0 into 0. */
double degrees_tan(double degrees)
{
    Direction direction = direction_of(degrees), diagonal = direction_of(45);
    return direction.sine / direction.cosine / (diagonal.sine / diagonal.cosine) + 0.0;
}

double degrees_cot(double degrees)
{
    Direction direction = direction_of(degrees), diagonal = direction_of(45);
    return direction.cosine / direction.sine / (diagonal.cosine / diagonal.sine) + 0.0;
}

static double arcsine_to_half(double sine)
{
    return asin(sine) / asin(0.5) * 30;
}

static double arccosine_from_half(double cosine)
{
    return acos(cosine) / acos(0.5) * 60;
}

double degrees_asin(double sine)
{
    return fabs(sine) <= 0.5 ? arcsine_to_half(sine) : copysign(90 - arccosine_from_half(fabs(sine)), sine);
}

double degrees_acos(double cosine)
{
    return cosine > 0.5 ? arccosine_from_half(cosine) : 90 - degrees_asin(cosine);
}

double degrees_atan(double tangent)
{
    return atan(tangent) / atan(1) * 45;
}

double degrees_atan2(double y, double x)
{
    return atan2(y, x) / atan(1) * 45;
}
