#pragma once
const long long LEAST_SUM = 3, MOST_SUM = 1000000000000;
