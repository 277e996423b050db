<?xml version="1.0"?>
<robot name="gripper">
<link name="a"/>
<link name="b"><inertial><origin xyz="0 0 .1" rpy="0 1 0"/><mass value="2"/>
<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
<link name="c"/><link name="d"/><link name="e"/>
<joint name="turn" type="continuous"><parent link="a"/><child link="b"/><axis xyz="0 0 1"/>
<dynamics damping="0.1" friction="0.2"/></joint>
<joint name="left" type="prismatic"><parent link="b"/><child link="c"/>
<limit lower="0" upper="0.04" effort="20" velocity="0.2"/></joint>
<joint name="right" type="prismatic"><parent link="b"/><child link="d"/>
<mimic joint="left" multiplier="-1" offset="0.01"/><limit effort="20" velocity="0.2"/></joint>
<joint name="tip" type="fixed"><parent link="c"/><child link="e"/><origin xyz="0 0 1"/></joint>
</robot>
