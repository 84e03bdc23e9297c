for _, file in ipairs { "shader.tscn", "triplanar.tscn", "turning.tres", "parts.tscn", "mesh.tres", "wedge.obj", "external.glb",
  "leaves.tscn", "empty.tscn", "lost.tscn", "garbled.tscn", "miswritten.tscn" } do
  def.object[file:match("%a+")] = { model = "res://" .. file }
end

def.object.behind = { model = "res://shader.tscn", billboard = { yaw = 180 } }
def.object.turning.billboard = { yaw = 90 }
