const float LIFT = 2.0;
