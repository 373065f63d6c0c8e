# The media that every world has. A world can retune them, and add its own.
media:
  light:       {near: 10, falloff: 2}
  infrared:    {near: 10, falloff: 2}
  ultraviolet: {near: 10, falloff: 2}
  invisible:   {near: 10, falloff: 2}
  sound:       {near: 10, falloff: 2}
  ultrasound:  {near: 10, falloff: 2}
  infrasound:  {near: 50, falloff: 1}
  smell:       {near: 2, falloff: 1}
  magnetic:    {near: 1, falloff: 2}
  electric:    {near: 1, falloff: 2}
  life:        {near: 10, falloff: 2}
  magic:       {near: 10, falloff: 2}
  telepathy:   {near: 10, falloff: 1}
  feeling:     {near: 10, falloff: 1}
  touch:       {contact: true}
  taste:       {contact: true}
