package sample

import "math"

// aspenFiles are what models/aspen/aspen.tscn is made of: a white model, and the textures that the scene
// puts on it. The scene, its shader and its definition are plain text in testdata, and Godot made the
// .import files and the snapshot.
func aspenFiles(seed uint64) (map[string][]byte, error) {
	const height, boughs, sprigsPerBough = 8.5, 16, 14
	d := newDice(seed)
	wood := solid("trunk", grainTexture(d, rgb(0xb9b8a4), rgb(0xe6e3d3), ringJoints))
	stem := curve(vec{}, vec{0.2, height / 2, -0.1}, up(height))
	wood.tube(8, 10, 5, stem, taper(0.2, 0.02))

	leaves := foliage("leaves", sprigTexture(d, rgb(0xb8b8b8), rgb(0xffffff)))
	for i := range boughs {
		rise := (float64(i) + 0.5) / boughs
		out := direction(goldenAngle*float64(i), 0.7)
		fork := stem(0.3 + 0.65*rise)
		end := fork.Add(out.Mul(0.3 + 1.4*math.Sin(math.Pi*(0.25+0.7*rise))))
		wood.tube(4, 1, 1, line(fork, end), taper(0.05, 0.015))
		for range sprigsPerBough {
			offset := d.direction()
			leaves.sprig(end.Add(offset.Mul(0.6)), offset.Add(d.direction()), offset.Add(out).Add(up(0.3)), grey(1))
		}
	}
	leaves.addBackFaces()

	files := map[string][]byte{}
	var err error
	for _, p := range []*part{wood, leaves} {
		if files["game/models/aspen/"+p.name+".png"], err = encodePNG(p.texture); err != nil {
			return nil, err
		}
		p.isBare = true
	}
	files["game/models/aspen/aspen.glb"], err = encodeGLB([]*part{wood, leaves})
	return files, err
}
