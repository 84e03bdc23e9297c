package glb

// snapshotMaterial reads what a snapshot says of a material that glTF has no words for. The addon's glb_writer.gd writes it.
func (l *loader) snapshotMaterial(m *Material, source *materialSource, sampling Texture) {
	stated := struct {
		Specular                  float32
		Backlight                 [3]float32
		BacklightTexture          *struct{ Index *int }
		Hash, NoPrepass, NoShadow bool
	}{Specular: m.Specular}
	if !l.extension(source.Extensions, "BAKEATLAS_material", &stated) || !l.settings.imported {
		return
	}
	if stated.Hash {
		m.Alpha = Hash
	}
	m.NoPrepass, m.NoShadow = stated.NoPrepass, stated.NoShadow
	m.Specular = min(max(stated.Specular, 0), 1)
	for i, share := range stated.Backlight {
		m.Backlight[i] = min(max(share, 0), 1)
	}
	if stated.BacklightTexture != nil {
		m.BacklightTexture = l.texture(stated.BacklightTexture.Index, sampling)
	}
}
