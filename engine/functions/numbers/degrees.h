/* Trigonometry in degrees. It is exact wherever the answer is a simple number: at multiples of 30 and 45 degrees.
 * An argument outside the domain gives NaN. */
#pragma once

double degrees_of_radians(double radians);
double radians_of_degrees(double degrees);

double degrees_sin(double degrees);
double degrees_cos(double degrees);
double degrees_tan(double degrees);
double degrees_cot(double degrees);
double degrees_asin(double sine);
double degrees_acos(double cosine);
double degrees_atan(double tangent);
double degrees_atan2(double y, double x);
